package io.turnout.engine.internal.match;

import static io.turnout.engine.internal.match.Tables.EXACT_ROOT;
import static io.turnout.engine.internal.match.Tables.LIST;
import static io.turnout.engine.internal.match.Tables.LITERALS;
import static io.turnout.engine.internal.match.Tables.NONE;
import static io.turnout.engine.internal.match.Tables.SEVERAL;
import static io.turnout.engine.internal.match.Tables.STRIDE;
import static io.turnout.engine.internal.match.Tables.WILDCARDS;
import static io.turnout.engine.internal.match.Tables.WILD_ROOT;
import static io.turnout.engine.internal.match.Tables.WORD;
import static io.turnout.engine.internal.match.Tables.high;
import static io.turnout.engine.internal.match.Tables.low;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds patterns to one generation of {@link Tables} and takes them out, and keeps the counts that readers never need. */
final class TableWriter<E extends Trie.Entry> {
    private static final int FIRST_NODES = 4;
    /** Waste below this is not worth a compaction. */
    private static final int SLACK = 256;

    // What is kept here about each node.
    private static final int NOTES = 4;
    private static final int EDGE_HASH = 0;
    private static final int USERS = 1;
    private static final int LIST_LIVE = 2;
    private static final int LIST_CAPACITY = 3;

    private Tables tables =
            new Tables(new long[FIRST_NODES * STRIDE], new int[edgeSlots(FIRST_NODES)], new long[0], new int[0]);
    private int[] notes = new int[FIRST_NODES * NOTES];
    /** The entry behind each element of the tables' targets. */
    private Trie.@Nullable Entry[] owners = {};

    private int nodeCount = EXACT_ROOT + 1;
    private int pieceCount;
    private int targetCount;
    private int liveNodes;
    private int liveEntries;

    Tables tables() {
        return tables;
    }

    int size() {
        return liveEntries;
    }

    void add(E entry, PaddedKey scratch) {
        PaddedKey pattern = scratch.set(entry.pattern, 0, entry.pattern.length);
        int node;
        if (entry.wildcards && hasWildcard(pattern)) {
            node = addPath(pattern);
        } else {
            node = use(literalChild(use(EXACT_ROOT), pattern, 0, pattern.length()));
        }
        entry.node = node;
        if (low(tables.get(node, LIST)) == notes[node * NOTES + LIST_CAPACITY]) {
            moveList(node);
        }
        long list = tables.get(node, LIST);
        place(entry, high(list) + low(list));
        tables.set(node, LIST, high(list), low(list) + 1);
        notes[node * NOTES + LIST_LIVE]++;
        liveEntries++;
    }

    void remove(E entry) {
        int node = entry.node;
        tables.targets[entry.position] = Targets.BLANK;
        owners[entry.position] = null;
        liveEntries--;
        int live = --notes[node * NOTES + LIST_LIVE];
        if (live == 0) {
            tables.set(node, LIST, 0, 0);
            notes[node * NOTES + LIST_CAPACITY] = 0;
        } else if (low(tables.get(node, LIST)) > 4 * live) {
            moveList(node);
        }
        while (node != NONE) {
            int parent = high(tables.get(node, LITERALS));
            if (--notes[node * NOTES + USERS] == 0) {
                retire(parent, node);
            }
            node = parent;
        }
    }

    /** Tells whether most of the memory serves patterns that are gone. */
    boolean isMostlyWaste() {
        return nodeCount > 2 * liveNodes + SLACK || targetCount > 8 * liveEntries + SLACK;
    }

    List<E> entries() {
        return entries(Tables.pair(0, targetCount));
    }

    @SuppressWarnings("unchecked") // only an E is ever placed
    List<E> entries(long list) {
        List<E> entries = new ArrayList<>();
        for (int at = high(list); at < high(list) + low(list); at++) {
            Trie.Entry owner = owners[at];
            if (owner != null) {
                entries.add((E) owner);
            }
        }
        return entries;
    }

    /** While it is cheap, the table is so sparse that the processor can predict that a look-up finds an empty slot. */
    private static int edgeSlots(int nodes) {
        return Math.max(2 * nodes, (int) Math.min(16L * nodes, 1 << 17));
    }

    private static boolean hasWildcard(PaddedKey pattern) {
        for (int start = 0, end; start < pattern.length(); start = end + 1) {
            end = pattern.wordEnd(start);
            if (is(pattern, start, end, '*') || is(pattern, start, end, '#')) {
                return true;
            }
        }
        return false;
    }

    private static boolean is(PaddedKey pattern, int start, int end, char wildcard) {
        return end == start + 1 && pattern.bytes()[start] == wildcard;
    }

    private int addPath(PaddedKey pattern) {
        int node = use(WILD_ROOT);
        int lastLoop = NONE;
        for (int start = 0, end; start <= pattern.length(); start = end + 1) {
            end = pattern.wordEnd(start);
            boolean loop = is(pattern, start, end, '#');
            if (!loop && !is(pattern, start, end, '*')) {
                node = use(literalChild(node, pattern, start, end));
            } else if (!loop) {
                node = use(wildcardChild(node, false));
            } else if (node != lastLoop) { // "#.#" is "#"
                node = use(wildcardChild(node, true));
                noteNextLoop(lastLoop, node);
                lastLoop = node;
            }
        }
        noteNextLoop(lastLoop, SEVERAL);
        return node;
    }

    private void noteNextLoop(int loop, int next) {
        if (loop != NONE) {
            int known = low(tables.get(loop, WORD));
            tables.set(loop, WORD, 0, known == NONE || known == next ? next : SEVERAL);
        }
    }

    private int use(int node) {
        if (notes[node * NOTES + USERS]++ == 0) {
            liveNodes++;
        }
        return node;
    }

    /** Hides an unused node from the walk. It keeps its place, for the day that its pattern comes back. */
    private void retire(int parent, int node) {
        liveNodes--;
        tables.set(node, LITERALS, parent, 0);
        long wildcards = tables.get(parent, WILDCARDS);
        if (high(wildcards) == node) {
            tables.set(parent, WILDCARDS, -node, low(wildcards));
        } else if (low(wildcards) == node) {
            tables.set(parent, WILDCARDS, high(wildcards), -node);
        }
    }

    private int wildcardChild(int parent, boolean loop) {
        long wildcards = tables.get(parent, WILDCARDS);
        int child = Math.abs(loop ? low(wildcards) : high(wildcards));
        if (child == NONE) {
            child = newNode(parent, 0);
        }
        tables.set(parent, WILDCARDS, loop ? high(wildcards) : child, loop ? child : low(wildcards));
        return child;
    }

    private int literalChild(int parent, PaddedKey pattern, int start, int end) {
        long digest = pattern.digest(start, end);
        long wordHash = PaddedKey.hash(digest);
        int child = tables.child(parent, pattern, start, end, digest, wordHash);
        if (child == NONE) {
            int length = end - start;
            child = newNode(parent, length < Long.BYTES ? 0 : length / Long.BYTES + 1);
            if (length < Long.BYTES) {
                tables.nodes[child * STRIDE + WORD] = digest;
            } else {
                tables.set(child, WORD, Integer.MIN_VALUE | length, pieceCount);
                pieceCount = pattern.storePieces(start, end, tables.pieces, pieceCount);
            }
            int edgeHash = Tables.edgeHash(parent, wordHash);
            notes[child * NOTES + EDGE_HASH] = edgeHash;
            tables.addEdge(edgeHash, child);
        }
        tables.set(parent, LITERALS, high(tables.get(parent, LITERALS)), 1);
        return child;
    }

    private int newNode(int parent, int pieces) {
        reserve(1, pieces, 0);
        tables.set(nodeCount, LITERALS, parent, 0);
        return nodeCount++;
    }

    /** Copies a node's targets, without the blanks, to a new place with as much room again. */
    private void moveList(int node) {
        int capacity = Math.max(1, 2 * notes[node * NOTES + LIST_LIVE]);
        reserve(0, 0, capacity);
        long list = tables.get(node, LIST);
        int count = 0;
        for (int at = high(list); at < high(list) + low(list); at++) {
            Trie.Entry owner = owners[at];
            if (owner != null) {
                owners[at] = null;
                place(owner, targetCount + count++);
            }
        }
        tables.set(node, LIST, targetCount, count);
        notes[node * NOTES + LIST_CAPACITY] = capacity;
        targetCount += capacity;
    }

    private void place(Trie.Entry entry, int position) {
        tables.targets[position] = entry.target;
        owners[position] = entry;
        entry.position = position;
    }

    /** Copies every array if one is short, so that a reader of the old tables never meets an index past their ends. */
    private void reserve(int nodes, int pieces, int targets) {
        Tables old = tables;
        boolean nodesFit = (nodeCount + nodes) * STRIDE <= old.nodes.length;
        if (nodesFit && pieceCount + pieces <= old.pieces.length && targetCount + targets <= old.targets.length) {
            return;
        }
        int growth = nodesFit ? 1 : 2;
        tables = new Tables(
                Arrays.copyOf(old.nodes, growth * old.nodes.length),
                nodesFit ? old.edges.clone() : new int[edgeSlots(2 * old.nodes.length / STRIDE)],
                Arrays.copyOf(old.pieces, Math.max(old.pieces.length, 2 * (pieceCount + pieces))),
                Arrays.copyOf(old.targets, Math.max(old.targets.length, 2 * (targetCount + targets))));
        owners = Arrays.copyOf(owners, tables.targets.length);
        if (!nodesFit) {
            notes = Arrays.copyOf(notes, 2 * notes.length);
            for (int edge : old.edges) {
                int child = edge & (old.edges.length - 1);
                if (child != NONE) {
                    tables.addEdge(notes[child * NOTES + EDGE_HASH], child);
                }
            }
        }
    }
}
