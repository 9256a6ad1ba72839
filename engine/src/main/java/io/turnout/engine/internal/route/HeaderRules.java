package io.turnout.engine.internal.route;

import io.turnout.engine.internal.match.IdSet;
import io.turnout.engine.internal.match.PaddedKey;
import io.turnout.engine.internal.match.Targets;
import io.turnout.engine.internal.match.Trie;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.properties.HeadersMatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The bindings of a headers exchange, indexed by hashes of their conditions, so that an event is tested only against
 * those that it may match. Matching takes no lock; the topology's monitor guards the rest.
 */
final class HeaderRules {
    /** Its fields are final, so a reader that finds it sees all of it. */
    private record Slot(int number, HeadersMatch match, Rule rule, List<Listing> listings) {}

    /** Leads from a hash to a slot. A reader may find that another binding has the slot by now, and tests that one. */
    private static final class Listing extends Trie.Entry {
        final long hash;

        Listing(long hash, int slot) {
            super(bytesOf(new PaddedKey().setHash(hash)), false, slot);
            this.hash = hash;
        }

        private static byte[] bytesOf(PaddedKey key) {
            return Arrays.copyOf(key.bytes(), key.length());
        }
    }

    private final Trie<Listing> index = new Trie<>();
    private Map<Long, Integer> listingsByHash = new HashMap<>(0);
    private Map<Rule, Slot> byRule = new HashMap<>(0);
    private final IntArrayList freeNumbers = new IntArrayList();
    /** The bindings that an event can match without any particular value. */
    private final AtomicInteger valueless = new AtomicInteger();
    /** Numbered from 1, as the trie's targets are. */
    private volatile @Nullable Slot[] slots = new Slot[1];

    boolean match(FieldTable headers, HeaderSearch search, Targets found) {
        IdSet candidates = search.candidates(index, headers, valueless.get() == 0);
        @Nullable Slot[] all = slots;
        boolean any = false;
        for (int i = 0; i < candidates.size(); i++) {
            int number = candidates.ids()[i];
            Slot slot = number < all.length ? all[number] : null;
            if (slot != null && slot.match.matches(headers)) {
                found.add(slot.rule.target());
                any = true;
            }
        }
        return any;
    }

    List<Rule> rules() {
        return List.copyOf(byRule.keySet());
    }

    List<Rule> rulesMatching(FieldTable headers) {
        return byRule.values().stream()
                .filter(slot -> slot.match.matches(headers))
                .map(Slot::rule)
                .toList();
    }

    void add(Rule rule) {
        HeadersMatch match = HeadersMatch.of(rule.arguments());
        int number = freeNumbers.isEmpty() ? byRule.size() + 1 : freeNumbers.removeAt(freeNumbers.size() - 1);
        if (number == slots.length) {
            slots = Arrays.copyOf(slots, 2 * number);
        }
        Slot slot = new Slot(number, match, rule, new ArrayList<>(1));
        slots[number] = slot;
        byRule.put(rule, slot);
        valueless.addAndGet(match.asksForValues() ? 0 : 1);
        for (long hash : hashesToList(match)) {
            Listing listing = new Listing(hash, number);
            slot.listings.add(listing);
            listingsByHash.merge(hash, 1, Integer::sum);
            index.add(listing);
        }
    }

    void remove(Rule rule) {
        Slot slot = byRule.remove(rule);
        if (slot == null) {
            return;
        }
        for (Listing listing : slot.listings) {
            index.remove(listing);
            listingsByHash.computeIfPresent(listing.hash, (hash, count) -> count == 1 ? null : count - 1);
        }
        valueless.addAndGet(slot.match.asksForValues() ? 0 : -1);
        slots[slot.number] = null;
        freeNumbers.addInt(slot.number);
    }

    /** Drops every binding at once, for good. */
    void clear() {
        index.clear();
        slots = new Slot[1];
        listingsByHash = Map.of();
        byRule = Map.of();
    }

    /** A binding that needs all its conditions is listed under just one: the one that the fewest others are under. */
    private long[] hashesToList(HeadersMatch match) {
        long[] hashes = match.conditionHashes();
        if (match.needsOnlyOne()) {
            return hashes;
        }
        long rarest = Arrays.stream(hashes)
                .boxed()
                .min(Comparator.comparing(hash -> listingsByHash.getOrDefault(hash, 0)))
                .orElse(HeaderSearch.ALWAYS);
        return new long[] {rarest};
    }
}
