package io.turnout.engine.internal.match;

import java.util.ArrayList;
import java.util.List;

/**
 * Patterns and their targets. A {@link Matcher} on any thread reads it without waiting; all other calls come from one
 * thread at a time. Adding and removing cost the pattern's length, and a compaction now and then, which as many earlier
 * removals pay for.
 */
public final class Trie<E extends Trie.Entry> {
    /** One pattern that leads to one target. */
    public static class Entry {
        final byte[] pattern;
        final boolean wildcards;
        final int target;
        int node;
        int position;

        /**
         * Creates an entry.
         *
         * @param wildcards whether {@code *} and {@code #} are special
         * @param target any number but 0
         */
        public Entry(byte[] pattern, boolean wildcards, int target) {
            this.pattern = pattern;
            this.wildcards = wildcards;
            this.target = target;
        }

        public final int target() {
            return target;
        }
    }

    /** A compaction of so many entries takes a few milliseconds. */
    private static final int FEW_ENTRIES = 8192;

    private final PaddedKey scratch = new PaddedKey();
    private TableWriter<E> writer = new TableWriter<>();
    private volatile Tables tables = writer.tables();

    public void add(E entry) {
        if (writer.isMostlyWaste()) {
            compact();
        }
        writer.add(entry, scratch);
        tables = writer.tables();
    }

    /** A large table is compacted only when it is added to, since a run of removals often empties it. */
    public void remove(E entry) {
        writer.remove(entry);
        if (writer.size() <= FEW_ENTRIES && writer.isMostlyWaste()) {
            compact();
        }
        tables = writer.tables();
    }

    /** Drops every entry at once. None of them may be removed afterwards. */
    public void clear() {
        writer = new TableWriter<>();
        tables = writer.tables();
    }

    public List<E> entries() {
        return writer.entries();
    }

    public List<E> entriesMatching(PaddedKey key) {
        List<E> entries = new ArrayList<>();
        for (long list : new Matcher().lists(tables, key)) {
            entries.addAll(writer.entries(list));
        }
        return entries;
    }

    Tables tables() {
        return tables;
    }

    private void compact() {
        List<E> entries = writer.entries();
        writer = new TableWriter<>();
        entries.forEach(live -> writer.add(live, scratch));
    }
}
