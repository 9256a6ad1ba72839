package io.turnout.engine.internal.ring;

import io.turnout.engine.internal.match.IdSet;
import io.turnout.engine.internal.match.PaddedKey;

/**
 * An event's matches and key, laid out as the ring wants them, so that a key that has been routed before costs one copy.
 *
 * <pre>
 *  0  the routing version that it holds for
 *  8  match count | key length
 * 16  matches (4 bytes each), key
 * </pre>
 */
public final class Address {
    static final int CONTENT = 16;
    private static final int COUNTS = 8;

    private Address() {}

    public static int size(int matchCount, int keyLength) {
        return CONTENT + matchCount * Integer.BYTES + keyLength;
    }

    public static void write(byte[] out, int at, long version, IdSet matches, PaddedKey key) {
        setVersion(out, at, version);
        Layout.putLong(out, at + COUNTS, Layout.counts(matches.size(), 0, 0, key.length()));
        writeContent(out, at + CONTENT, matches, key);
    }

    public static long version(byte[] bytes, int at) {
        return Layout.getLong(bytes, at);
    }

    public static void setVersion(byte[] bytes, int at, long version) {
        Layout.putLong(bytes, at, version);
    }

    public static boolean hasMatches(byte[] bytes, int at, IdSet matches) {
        boolean same = Layout.matchCount(counts(bytes, at)) == matches.size();
        for (int i = 0; same && i < matches.size(); i++) {
            same = Layout.getInt(bytes, at + CONTENT + i * Integer.BYTES) == matches.ids()[i];
        }
        return same;
    }

    static long counts(byte[] bytes, int at) {
        return Layout.getLong(bytes, at + COUNTS);
    }

    static void writeContent(byte[] out, int at, IdSet matches, PaddedKey key) {
        int[] ids = matches.ids();
        int next = at;
        for (int i = 0; i < matches.size(); i++, next += Integer.BYTES) {
            Layout.putInt(out, next, ids[i]);
        }
        System.arraycopy(key.bytes(), 0, out, next, key.length());
    }
}
