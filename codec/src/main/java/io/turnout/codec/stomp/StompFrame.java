package io.turnout.codec.stomp;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.Slices;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A decoded frame, which its decoder reuses. Headers are unescaped, in the order sent, and of a repeated one only the
 * first is kept. They are valid until the next {@link StompDecoder#decode}; the body is read in place, so it is valid
 * only while the input buffer is also unchanged. Methods that return a {@code String}, map or array allocate.
 */
public final class StompFrame {
    private static final int NAME_START = 0;
    private static final int NAME_END = 1;
    private static final int VALUE_START = 2;
    private static final int VALUE_END = 3;
    private static final int CODE = 4;
    private static final int STRIDE = 5;
    private static final int MAX_DIGITS = 18;

    private final int[] indexOfKnown = new int[StompHeader.values().length];
    private int[] headers = new int[8 * STRIDE];
    private int headerCount;
    private long known;

    byte[] head = {};
    private int command = Vocabulary.UNKNOWN;
    private ByteBuf bodyBuffer = Unpooled.EMPTY_BUFFER;
    private int bodyIndex;
    private int bodyLength;

    StompFrame() {}

    public StompCommand command() {
        StompCommand constant = StompCommand.VOCABULARY.constant(command);
        if (constant == null) {
            throw new IllegalStateException("no frame has been decoded");
        }
        return constant;
    }

    public int headerCount() {
        return headerCount;
    }

    /** Returns which of the well-known headers is at this index, or null for any other. */
    public @Nullable StompHeader known(int index) {
        return StompHeader.VOCABULARY.constant(headers[index * STRIDE + CODE]);
    }

    /** Points the slice at the name of the header at this index, and returns it. */
    public Slice name(int index, Slice into) {
        int start = headers[index * STRIDE + NAME_START];
        return into.wrap(head, start, headers[index * STRIDE + NAME_END] - start);
    }

    /** Points the slice at the value of the header at this index, and returns it. */
    public Slice value(int index, Slice into) {
        int start = headers[index * STRIDE + VALUE_START];
        return into.wrap(head, start, headers[index * STRIDE + VALUE_END] - start);
    }

    public boolean has(StompHeader header) {
        return (known & (1L << Vocabulary.code(header))) != 0;
    }

    /**
     * Points the slice at a header's value, and returns it.
     *
     * @throws StompException if the frame lacks the header
     */
    public Slice value(StompHeader header, Slice into) {
        return value(indexOf(header), into);
    }

    /**
     * Returns a header's value as a number.
     *
     * @throws StompException if the header is missing, or is anything but 1 to 18 digits
     */
    public long number(StompHeader header) {
        int at = indexOf(header) * STRIDE;
        long number = parseDigits(head, headers[at + VALUE_START], headers[at + VALUE_END]);
        if (number < 0) {
            throw new StompException("the header '" + header + "' must be a whole number, not '" + text(header) + "'");
        }
        return number;
    }

    /** Returns the number that 1 to 18 digits spell, or -1 for any other bytes. */
    public static long parseDigits(byte[] bytes, int from, int to) {
        if (from == to || to - from > MAX_DIGITS) {
            return -1;
        }
        long number = 0;
        for (int at = from; at < to; at++) {
            int digit = bytes[at] - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            number = number * 10 + digit;
        }
        return number;
    }

    /** Returns the number that 1 to 18 digits spell, or -1 for any other bytes. */
    public static long parseDigits(Slice text) {
        return parseDigits(Slices.array(text), Slices.offset(text), Slices.offset(text) + text.length());
    }

    /** Returns a header's value, or null if the frame lacks it. */
    public @Nullable String text(StompHeader header) {
        return has(header) ? value(header, new Slice()).toString() : null;
    }

    /** Returns a copy of the headers. */
    public Map<String, String> headers() {
        Map<String, String> copy = new LinkedHashMap<>();
        Slice slice = new Slice();
        for (int index = 0; index < headerCount; index++) {
            copy.put(name(index, slice).toString(), value(index, slice).toString());
        }
        return copy;
    }

    /** Returns the size of the arrays that hold the headers, which grow to fit the largest frame so far. */
    public int heapBytes() {
        return head.length + Integer.BYTES * headers.length;
    }

    public int bodyLength() {
        return bodyLength;
    }

    public void copyBodyTo(byte[] target, int offset) {
        bodyBuffer.getBytes(bodyIndex, target, offset, bodyLength);
    }

    /** Returns a copy of the body. */
    public byte[] body() {
        byte[] copy = new byte[bodyLength];
        copyBodyTo(copy, 0);
        return copy;
    }

    void clear() {
        command = Vocabulary.UNKNOWN;
        headerCount = 0;
        known = 0;
    }

    void command(int code) {
        command = code;
    }

    void addHeader(int code, int nameStart, int nameEnd, int valueStart, int valueEnd) {
        if (code == Vocabulary.UNKNOWN ? repeats(nameStart, nameEnd) : (known & (1L << code)) != 0) {
            return;
        }
        if (code != Vocabulary.UNKNOWN) {
            known |= 1L << code;
            indexOfKnown[code] = headerCount;
        }
        int at = headerCount++ * STRIDE;
        if (at == headers.length) {
            headers = Arrays.copyOf(headers, 2 * at);
        }
        headers[at + NAME_START] = nameStart;
        headers[at + NAME_END] = nameEnd;
        headers[at + VALUE_START] = valueStart;
        headers[at + VALUE_END] = valueEnd;
        headers[at + CODE] = code;
    }

    @SuppressWarnings("ReferenceEquality") // only to skip the store and its barrier
    void body(ByteBuf buffer, int index, int length) {
        if (bodyBuffer != buffer) {
            bodyBuffer = buffer;
        }
        bodyIndex = index;
        bodyLength = length;
    }

    private boolean repeats(int nameStart, int nameEnd) {
        for (int at = 0; at < headerCount * STRIDE; at += STRIDE) {
            int start = headers[at + NAME_START];
            int end = headers[at + NAME_END];
            if (end - start == nameEnd - nameStart && Arrays.equals(head, start, end, head, nameStart, nameEnd)) {
                return true;
            }
        }
        return false;
    }

    private int indexOf(StompHeader header) {
        if (!has(header)) {
            throw new StompException(command() + " needs the header '" + header + "'");
        }
        return indexOfKnown[Vocabulary.code(header)];
    }
}
