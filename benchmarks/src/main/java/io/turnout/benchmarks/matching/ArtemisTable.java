package io.turnout.benchmarks.matching;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.core.postoffice.impl.AddressMap;
import org.apache.activemq.artemis.core.postoffice.impl.AddressMapVisitor;

/** Artemis's address map. */
final class ArtemisTable implements TopicTable {
    private final AddressMap<Object> map = new AddressMap<>("#", "*", '.');
    private int found;
    private final AddressMapVisitor<Object> counter = this::count;

    @Override
    public Runnable bind(String pattern) {
        SimpleString address = SimpleString.of(pattern);
        Object destination = new Object();
        map.put(address, destination);
        return () -> map.remove(address, destination);
    }

    @Override
    public int match(byte[] bytes, int offset, int length) throws Exception {
        found = 0;
        map.visitMatchingWildcards(SimpleString.of(new String(bytes, offset, length, ISO_8859_1)), counter);
        return found;
    }

    private void count(Object unused) {
        found++;
    }
}
