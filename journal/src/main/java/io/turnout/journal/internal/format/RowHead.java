package io.turnout.journal.internal.format;

/** The first eight bytes of an event's row, as one number: the body's length, the key's id and length, and the shape. */
final class RowHead {
    private static final int KEY_ID_SHIFT = 32;
    private static final int KEY_LENGTH_SHIFT = 48;
    private static final int SHAPE_SHIFT = 56;

    private RowHead() {}

    static long of(int bodyLength, int keyId, int keyLength, int shape) {
        return bodyLength
                | (long) keyId << KEY_ID_SHIFT
                | (long) keyLength << KEY_LENGTH_SHIFT
                | (long) shape << SHAPE_SHIFT;
    }

    static int shapeOf(long head) {
        return (int) (head >>> SHAPE_SHIFT);
    }

    static int keyIdOf(long head) {
        return (int) (head >>> KEY_ID_SHIFT) & (Format.KEY_IDS - 1);
    }

    static int keyLengthOf(long head) {
        return (int) (head >>> KEY_LENGTH_SHIFT) & 0xFF;
    }

    /** Returns all ones if the key is inline, since a branch on that would often be mispredicted. */
    static int inlineMask(int shape) {
        return -(shape & Format.KEY_INLINE);
    }
}
