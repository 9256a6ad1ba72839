package io.turnout.engine.spi.bytes;

import java.util.Objects;

/** Locks and moves the slices that applications are given, and reads any slice in place. */
public final class Slices {
    /** An expired view lets go of a larger array, which could otherwise stay in the heap for its sake alone. */
    public static final int KEPT_ARRAY_BYTES = 1 << 20;

    @SuppressWarnings("MutablePublicArray") // it is empty
    public static final byte[] NO_BYTES = {};

    private Slices() {}

    /** Returns the slice, whose holder can from now on neither write to it nor point it elsewhere. */
    public static <S extends ByteRange> S readOnly(S slice) {
        slice.readOnly = true;
        return writable(slice);
    }

    /** Returns the slice, whose holder can from now on write to it, but not point it elsewhere. */
    public static <S extends ByteRange> S writable(S slice) {
        slice.owned = true;
        return slice;
    }

    /** As {@link #writable}, and its holder cannot reach the backing array either. */
    public static <S extends ByteRange> S confined(S slice) {
        slice.confined = true;
        return writable(slice);
    }

    /** Returns the backing array, where {@code Slice.array} would copy. */
    public static byte[] array(ByteRange slice) {
        return slice.array;
    }

    /** Returns where the slice starts in {@link #array}. */
    public static int offset(ByteRange slice) {
        return slice.offset;
    }

    public static <S extends ByteRange> S point(S view, byte[] array, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, array.length);
        return pointUnchecked(view, array, offset, length);
    }

    private static <S extends ByteRange> S pointUnchecked(S view, byte[] array, int offset, int length) {
        if (view.array != array) { // storing a reference costs a garbage collector's barrier
            view.array = array;
        }
        view.offset = offset;
        view.length = length;
        return view;
    }

    /** Points one slice at the bytes of another. */
    public static <S extends ByteRange> S point(S view, ByteRange source) {
        return pointUnchecked(view, source.array, source.offset, source.length());
    }

    /** Points one slice at some bytes of another, which the caller has checked to lie within it. */
    public static <S extends ByteRange> S point(S view, ByteRange source, int from, int length) {
        return point(view, source.array, source.offset + from, length);
    }

    /** Points a view at bytes, after which its holder cannot point it elsewhere. */
    public static void point(OwnedView view, ByteRange source) {
        view.owned = true;
        view.pointAt(source);
    }

    /** Makes every use of the slice throw until it is pointed again. */
    public static void expire(ByteRange view) {
        view.length = ByteRange.EXPIRED;
        if (view.array.length > KEPT_ARRAY_BYTES) {
            view.array = NO_BYTES;
        }
    }

    /** As {@link #expire(ByteRange)}, but it keeps even a large array. */
    public static void invalidate(ByteRange view) {
        view.length = ByteRange.EXPIRED;
    }

    public static void expire(OwnedView view) {
        view.invalidate();
    }
}
