package io.turnout.engine.internal.match;

import static io.turnout.engine.internal.match.Tables.EXACT_ROOT;
import static io.turnout.engine.internal.match.Tables.LIST;
import static io.turnout.engine.internal.match.Tables.LITERALS;
import static io.turnout.engine.internal.match.Tables.NONE;
import static io.turnout.engine.internal.match.Tables.WILDCARDS;
import static io.turnout.engine.internal.match.Tables.WILD_ROOT;
import static io.turnout.engine.internal.match.Tables.WORD;
import static io.turnout.engine.internal.match.Tables.high;
import static io.turnout.engine.internal.match.Tables.low;

import java.util.Arrays;

/**
 * One thread's working memory for matching keys. It walks all live paths of a trie together, a word at a time, and is
 * at each node at most once per word, so no pattern costs more than its words times the key's.
 */
public final class Matcher {
    /** A state stays, and leads to itself, a word and a star, the last two each with a {@code #}. */
    private static final int MOST_SUCCESSORS = 6;

    /** The nodes that the walk has reached, word after word. A {@code #}, which takes any word, is negated. */
    private int[] states = new int[64];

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
        if (low(tables.get(EXACT_ROOT, LITERALS)) != 0) {
            accept(tables, tables.child(EXACT_ROOT, key, 0, key.length(), key.digest(), key.hash()));
        }
        if (looping) {
            looping = false;
            reachedUnderLoop.clear();
        }
        int length = key.length();
        int first = 0;
        int count = enter(tables, WILD_ROOT, 0);
        for (int start = length == 0 ? 1 : 0; start <= length && first < count; ) { // the empty key has no words
            long piece = key.fullPiece(start);
            int before = PaddedKey.bytesBeforeDot(piece);
            int end = before < Long.BYTES ? start + before : key.wordEnd(start + Long.BYTES);
            long digest = before < Long.BYTES ? PaddedKey.lastPiece(piece, before) : key.digest(start, end);
            long hash = PaddedKey.hash(digest);
            int last = count;
            if (MOST_SUCCESSORS * last > states.length) {
                states = Arrays.copyOf(states, 2 * MOST_SUCCESSORS * last);
            }
            do {
                int node = states[first];
                if (node < 0) {
                    node = -node;
                    if (isOvertaken(tables, node)) {
                        continue;
                    }
                    states[count++] = -node;
                }
                if (low(tables.get(node, LITERALS)) != 0) {
                    int child = tables.child(node, key, start, end, digest, hash);
                    if (child != NONE) {
                        count = enter(tables, child, count);
                    }
                }
                int star = high(tables.get(node, WILDCARDS));
                if (star > NONE) {
                    count = enter(tables, star, count);
                }
            } while (++first != last);
            start = end + 1;
        }
        for (; first != count; first++) {
            accept(tables, Math.abs(states[first]));
        }
    }

    /** A {@code #} has nothing left to find once the walk is at the next one, if all its patterns lead there. */
    private boolean isOvertaken(Tables tables, int loop) {
        int next = low(tables.get(loop, WORD));
        return next > NONE && reachedUnderLoop.contains(next);
    }

    /** Adds the node's states at {@code count}, and returns the new count. */
    private int enter(Tables tables, int node, int count) {
        states[count] = node;
        int loop = low(tables.get(node, WILDCARDS));
        if (loop <= NONE) {
            return count + 1;
        }
        boolean leadsOnlyToLoop = !takesWords(tables, node) && tables.get(node, LIST) == 0;
        return enterLoop(tables, loop, leadsOnlyToLoop ? count : count + 1);
    }

    private static boolean takesWords(Tables tables, int node) {
        return low(tables.get(node, LITERALS)) != 0 || high(tables.get(node, WILDCARDS)) > NONE;
    }

    private int enterLoop(Tables tables, int loop, int count) {
        if (looping && !reachedUnderLoop.add(loop)) { // only a node below another # can be reached twice
            return count;
        }
        if (!takesWords(tables, loop)) {
            accept(tables, loop); // a final # takes whatever follows
            return count;
        }
        looping = true;
        states[count] = -loop;
        return count + 1;
    }

    private void accept(Tables tables, int node) {
        if (tables.get(node, LIST) != 0) {
            if (listCount == lists.length) {
                lists = Arrays.copyOf(lists, 2 * listCount);
            }
            lists[listCount++] = tables.list(node);
        }
    }
}
