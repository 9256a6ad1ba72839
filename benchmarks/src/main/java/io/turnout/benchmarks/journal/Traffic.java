package io.turnout.benchmarks.journal;

import io.turnout.engine.Engine;
import io.turnout.engine.Publisher;
import io.turnout.journal.spi.JournalAccess;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;

/** Events with 1,000 keys of 35 bytes, in random order. */
final class Traffic {
    static final int KEYS = 1000;
    static final int BODY_BYTES = 100;
    /** Fits ten of the keys. */
    static final String ONE_PERCENT = "market.*.sector42.#";

    private final String[] keys;
    private int next;

    Traffic() {
        String[] distinct = IntStream.range(0, KEYS).mapToObj(Traffic::key).toArray(String[]::new);
        keys = new Random(1).ints(1 << 16, 0, KEYS).mapToObj(n -> distinct[n]).toArray(String[]::new);
    }

    static String key(int number) {
        return "market.eu%d.sector%02d.item%05d.quote".formatted(number / 100, number % 100, number);
    }

    static byte[] body(int length) {
        byte[] body = new byte[length];
        new Random(2).nextBytes(body);
        return body;
    }

    String nextKey() {
        return keys[next++ & (keys.length - 1)];
    }

    void publish(Engine engine, int events, byte[] body) {
        Publisher publisher = engine.publisher();
        for (int i = 0; i < events; i++) {
            publisher.publish(nextKey(), body);
        }
    }

    static ChronicleQueue openChronicle(Path directory) {
        System.getProperties().putIfAbsent("system.properties", JournalAccess.NO_CHRONICLE_SETTINGS);
        return SingleChronicleQueueBuilder.binary(directory).build();
    }

    static void append(ExcerptAppender appender, byte[] body) {
        try (DocumentContext excerpt = appender.writingDocument()) {
            excerpt.wire().bytes().write(body);
        }
    }
}
