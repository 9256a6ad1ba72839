package io.turnout.broker.internal.store;

import io.turnout.engine.Slice;
import java.util.Objects;
import java.util.function.Consumer;

/** What the payloads of the broker's journal records have in common. {@code docs/queue-records.md} gives their layouts. */
public final class Payloads {
    /** The first byte of every payload. */
    public static final byte VERSION = 1;

    // The second byte says what follows, since a checkpoint's parts are of several sorts.
    public static final byte DEFINITION = 1;
    public static final byte ENTRIES = 2;
    public static final byte REMOVALS = 3;
    public static final byte MESSAGE = 4;
    public static final byte STOPPED = 5;
    public static final byte STATES = 6;
    public static final byte MOVES = 7;

    public static final int HEADER_BYTES = 2;

    private Payloads() {}

    public static void putHeader(byte[] payload, byte sort) {
        payload[0] = VERSION;
        payload[1] = sort;
    }

    /** Returns where the content starts. */
    static int checkVersion(Slice payload) {
        if (payload.getByte(0) != VERSION) {
            throw new IllegalStateException("the journal holds queue records of version " + payload.getByte(0)
                    + ", and this release reads version " + VERSION + "; use a newer release");
        }
        return HEADER_BYTES;
    }

    /** Passes on the payloads that a record of moves consists of. */
    public static void forEachPart(Slice moves, Consumer<Slice> action) {
        Slice part = new Slice();
        for (int at = checkVersion(moves); at < moves.length(); at += Integer.BYTES + part.length()) {
            int length = moves.getInt(at);
            Objects.checkFromIndexSize(at + Integer.BYTES, length, moves.length());
            action.accept(part.wrap(moves.array(), moves.offset() + at + Integer.BYTES, length));
        }
    }

    public static byte sortOf(Slice payload) {
        checkVersion(payload);
        return payload.getByte(1);
    }
}
