package io.turnout.engine.internal.match;

import static io.turnout.engine.internal.match.Tables.EXACT_ROOT;
import static io.turnout.engine.internal.match.Tables.LIST;
import static io.turnout.engine.internal.match.Tables.LITERALS;
import static io.turnout.engine.internal.match.Tables.NONE;
import static io.turnout.engine.internal.match.Tables.WILDCARDS;
import static io.turnout.engine.internal.match.Tables.WILD_ROOT;
import static io.turnout.engine.internal.match.Tables.high;
import static io.turnout.engine.internal.match.Tables.low;

import java.util.Arrays;

/**
 * One thread's working memory for matching keys. It walks all live paths of a trie together, a word at a time, and is
 * at each node at most once per word, so no pattern costs more than its words times the key's.
 */
public final class Matcher {
    /** The nodes that the walk has reached, word after word. A {@code #}, which takes any word, is negated. */
    private int[] states = new int[64];

    private int stateCount;
    private final IdSet reachedUnderLoop = new IdSet();
    private boolean looping;
    private long[] lists = new long[16];
    private int listCount;

    /** Adds the targets of all patterns that match. Returns false if there are none. */
    public boolean match(Trie<?> trie, PaddedKey key, Targets found) {
        Tables tables = trie.tables();
        findLists(tables, key);
        for (int i = 0; i < listCount; i++) {
            found.addAll(tables.targets, high(lists[i]), low(lists[i]));
        }
        return listCount > 0;
    }

    /** Returns the target list of each matching node. */
    long[] lists(Tables tables, PaddedKey key) {
        findLists(tables, key);
        return Arrays.copyOf(lists, listCount);
    }

    private void findLists(Tables tables, PaddedKey key) {
        listCount = 0;
        int length = key.length();
        int exactFilter = low(tables.get(EXACT_ROOT, LITERALS));
        if (exactFilter != 0) {
            long hash = key.hash(0, length);
            if ((exactFilter & Tables.filterBit(hash)) != 0) {
                accept(tables, tables.child(EXACT_ROOT, key, 0, length, hash));
            }
        }
        if (looping) {
            looping = false;
            reachedUnderLoop.clear();
        }
        stateCount = 0;
        enter(tables, WILD_ROOT);
        int first = 0;
        for (int start = length == 0 ? 1 : 0; start <= length && first < stateCount; ) { // the empty key has no words
            int end = key.wordEnd(start);
            int last = stateCount;
            step(tables, first, last, key, start, end);
            first = last;
            start = end + 1;
        }
        for (int i = first; i < stateCount; i++) {
            accept(tables, Math.abs(states[i]));
        }
    }

    private void step(Tables tables, int first, int last, PaddedKey key, int start, int end) {
        long hash = key.hash(start, end);
        int filterBit = Tables.filterBit(hash);
        for (int i = first; i < last; i++) {
            int node = states[i];
            if (node < 0) {
                push(node);
                node = -node;
            }
            if ((low(tables.get(node, LITERALS)) & filterBit) != 0) {
                int child = tables.child(node, key, start, end, hash);
                if (child != NONE) {
                    enter(tables, child);
                }
            }
            int star = high(tables.get(node, WILDCARDS));
            if (star > NONE) {
                enter(tables, star);
            }
        }
    }

    private void enter(Tables tables, int node) {
        push(node);
        int loop = low(tables.get(node, WILDCARDS));
        // Only a node below another # can be reached twice.
        if (loop > NONE && (!looping || reachedUnderLoop.add(loop))) {
            if (low(tables.get(loop, LITERALS)) == 0 && high(tables.get(loop, WILDCARDS)) <= NONE) {
                accept(tables, loop); // a final # takes whatever follows
            } else {
                looping = true;
                push(-loop);
            }
        }
    }

    private void push(int state) {
        if (stateCount == states.length) {
            states = Arrays.copyOf(states, 2 * stateCount);
        }
        states[stateCount++] = state;
    }

    private void accept(Tables tables, int node) {
        long list = tables.get(node, LIST);
        if (low(list) != 0) {
            if (listCount == lists.length) {
                lists = Arrays.copyOf(lists, 2 * listCount);
            }
            lists[listCount++] = list;
        }
    }
}
