package io.turnout.journal.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;

/** Numbers the exchanges that the writer meets, and starts afresh when it is full. */
final class SourceDictionary {
    /** An exchange of a virtual host. */
    static final class Source {
        final String virtualHost;
        final String exchange;
        final int id;
        /** The length of the virtual host's name, that name, and the exchange's name. */
        final byte[] names;

        long lastBatch = -1;

        Source(String virtualHost, String exchange, int id) {
            this.virtualHost = virtualHost;
            this.exchange = exchange;
            this.id = id;
            byte[] host = virtualHost.getBytes(UTF_8);
            byte[] name = exchange.getBytes(UTF_8);
            names = new byte[Integer.BYTES + host.length + name.length];
            System.arraycopy(host, 0, names, Bytes.putInt(names, 0, host.length), host.length);
            System.arraycopy(name, 0, names, Integer.BYTES + host.length, name.length);
        }
    }

    private final Map<String, Map<String, Source>> byHost = new HashMap<>();
    private int count;

    Source find(String virtualHost, String exchange) {
        Source source = byHost.getOrDefault(virtualHost, Map.of()).get(exchange);
        if (source == null) {
            if (count == Format.SOURCE_IDS) {
                byHost.clear();
                count = 0;
            }
            source = new Source(virtualHost, exchange, count++);
            byHost.computeIfAbsent(virtualHost, host -> new HashMap<>()).put(exchange, source);
        }
        return source;
    }
}
