package io.turnout.engine.internal.match;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A trie as flat arrays, which any thread reads without a lock. The one writer never puts a part to another use: it
 * grows and compacts by making new tables. A node that a reader sees only partly written matches nothing, so the walk
 * uses plain reads. Only a list, which moves with standing targets in it, needs release and acquire.
 *
 * <p>A node is four longs, the last three of them pairs of ints:
 *
 * <pre>
 * WORD       up to 7 bytes in place; or the sign bit, the length and an index into pieces
 *            for a #: the next # of every pattern that ever passed through it, or SEVERAL
 * LITERALS   the parent | 1 if it may have a child that is a word
 * WILDCARDS  the * child | the # child; 0 for none, negated while no pattern uses it
 * LIST       where its targets start | how many there are, blanks included
 * </pre>
 */
final class Tables {
    static final int NONE = 0;
    /** The root of the patterns that hold a wildcard. */
    static final int WILD_ROOT = 1;
    /** The root of the other patterns, each of which is one long word. */
    static final int EXACT_ROOT = 2;

    /** In place of a next {@code #}, when patterns end or part before one. */
    static final int SEVERAL = -1;

    static final int STRIDE = 4;
    static final int WORD = 0;
    static final int LITERALS = 1;
    static final int WILDCARDS = 2;
    static final int LIST = 3;

    private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);

    final long[] nodes;
    /** Literal edges, by open addressing. An entry is the edge's hash, with the child in place of the low bits. */
    final int[] edges;

    final long[] pieces;
    final int[] targets;

    Tables(long[] nodes, int[] edges, long[] pieces, int[] targets) {
        this.nodes = nodes;
        this.edges = edges;
        this.pieces = pieces;
        this.targets = targets;
    }

    long get(int node, int field) {
        return nodes[node * STRIDE + field];
    }

    long list(int node) {
        return (long) LONGS.getAcquire(nodes, node * STRIDE + LIST);
    }

    void set(int node, int field, int high, int low) {
        LONGS.setRelease(nodes, node * STRIDE + field, pair(high, low));
    }

    /** Returns the child of {@code parent} for the key's bytes from start to end, or {@link #NONE}. */
    int child(int parent, PaddedKey key, int start, int end, long digest, long wordHash) {
        int hash = edgeHash(parent, wordHash);
        int mask = edges.length - 1;
        for (int slot = hash; ; slot++) {
            int entry = edges[slot & mask];
            if (entry == NONE) {
                return NONE;
            }
            int node = entry & mask;
            if (((entry ^ hash) & ~mask) == 0 && high(get(node, LITERALS)) == parent) {
                long word = get(node, WORD);
                if (digest > 0 ? word == digest : holdsLong(word, key, start, end)) {
                    return node;
                }
            }
        }
    }

    void addEdge(int hash, int child) {
        int mask = edges.length - 1;
        int slot = hash & mask;
        while (edges[slot] != NONE) {
            slot = (slot + 1) & mask;
        }
        edges[slot] = (hash & ~mask) | child;
    }

    private boolean holdsLong(long word, PaddedKey key, int start, int end) {
        return high(word) == (Integer.MIN_VALUE | (end - start)) && key.equalsPieces(start, end, pieces, low(word));
    }

    static int edgeHash(int parent, long wordHash) {
        return (int) wordHash + parent * 0x9E3779B1;
    }

    static long pair(int high, int low) {
        return ((long) high << 32) | Integer.toUnsignedLong(low);
    }

    static int high(long pair) {
        return (int) (pair >>> 32);
    }

    static int low(long pair) {
        return (int) pair;
    }
}
