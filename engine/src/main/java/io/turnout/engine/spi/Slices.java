package io.turnout.engine.spi;

import io.turnout.engine.Slice;
import java.util.Objects;

/** Makes and moves the slices that applications are given, and reads any slice in place. */
public final class Slices {
    /** An expired view lets go of a larger array, which could otherwise stay in the heap for its sake alone. */
    static final int KEPT_ARRAY_BYTES = 1 << 20;

    private Slices() {}

    /** Returns an empty slice whose holder can neither write to it nor point it elsewhere. */
    public static Slice readOnly() {
        Slice slice = writable();
        range(slice).readOnly = true;
        return slice;
    }

    /** Returns an empty slice whose holder can write to it, but not point it elsewhere. */
    public static Slice writable() {
        Slice slice = new Slice();
        range(slice).owned = true;
        return slice;
    }

    /** Returns the backing array, where {@link Slice#array} would copy. */
    public static byte[] array(Slice slice) {
        return range(slice).array;
    }

    /** Returns where the slice starts in {@link #array}. */
    public static int offset(Slice slice) {
        return range(slice).offset;
    }

    public static Slice point(Slice view, byte[] array, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, array.length);
        ByteRange range = view;
        if (range.array != array) { // storing a reference costs a garbage collector's barrier
            range.array = array;
        }
        range.offset = offset;
        range.length = length;
        return view;
    }

    /** Points one slice at the bytes of another. */
    public static Slice point(Slice view, Slice source) {
        return point(view, source, 0, source.length());
    }

    /** Points one slice at some bytes of another, which the caller has checked to lie within it. */
    public static Slice point(Slice view, Slice source, int from, int length) {
        return point(view, array(source), offset(source) + from, length);
    }

    /** Makes every use of the slice throw until it is pointed again. */
    public static void expire(Slice view) {
        ByteRange range = view;
        range.length = ByteRange.EXPIRED;
        if (range.array.length > KEPT_ARRAY_BYTES) {
            range.array = ByteRange.NO_BYTES;
        }
    }

    private static ByteRange range(Slice slice) {
        return slice;
    }
}
