package io.turnout.journal.internal.format;

import java.util.HashMap;
import java.util.Map;

/** Numbers the exchanges that the writer meets, and starts afresh when it is full. */
final class SourceDictionary {
    static final class Entry {
        final Source source;
        final int id;
        long lastBatch = -1;

        Entry(Source source, int id) {
            this.source = source;
            this.id = id;
        }
    }

    private final Map<String, Map<String, Entry>> byHost = new HashMap<>();
    private int count;

    Entry find(String virtualHost, String exchange, long exchangeId) {
        Entry entry = byHost.getOrDefault(virtualHost, Map.of()).get(exchange);
        if (entry == null || entry.source.exchangeId != exchangeId) {
            if (count == Format.SOURCE_IDS) {
                byHost.clear();
                count = 0;
            }
            entry = new Entry(Source.of(virtualHost, exchange, exchangeId), count++);
            byHost.computeIfAbsent(virtualHost, host -> new HashMap<>()).put(exchange, entry);
        }
        return entry;
    }
}
