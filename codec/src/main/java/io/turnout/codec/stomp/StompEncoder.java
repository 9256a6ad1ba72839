package io.turnout.codec.stomp;

import io.netty.buffer.ByteBuf;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.Slices;
import io.turnout.engine.spi.bytes.Utf8;
import java.util.Arrays;

/**
 * Encodes one connection's frames, in either direction, and allocates nothing once warm. No name or value can forge a
 * header or a frame. Nothing reaches the buffer before a frame's last call:
 *
 * <pre>{@code
 * encoder.begin(SEND).header(DESTINATION, "/topic/a").header("colour", "red").end(out, body);
 * }</pre>
 */
public final class StompEncoder {
    private static final int MAX_NUMBER_BYTES = 20;
    private static final long EIGHT_DIGITS = 100_000_000;
    private static final long ASCII_ZEROS = 0x3030303030303030L;

    /** A body up to this size joins its head, so that the frame is one copy into the buffer. */
    private static final int SMALL_BODY = 256;

    private final Slice utf8 = new Slice();
    private final Slice view = new Slice();
    private byte[] head = new byte[256];
    private int length;
    private int valueStart;
    private StompVersion version = StompVersion.V1_2;
    private StompVersion escapes = version;

    /** Sets the version of the frames that follow. It starts as 1.2. */
    public void version(StompVersion version) {
        if (this.version != version) { // storing a reference costs a garbage collector's barrier
            this.version = version;
        }
    }

    /** Starts a frame, dropping any that was not ended. */
    public StompEncoder begin(StompCommand command) {
        StompVersion wanted = command.isHandshake() ? StompVersion.V1_0 : version;
        if (escapes != wanted) {
            escapes = wanted;
        }
        length = StompCommand.VOCABULARY.write(command, head, 0);
        return this;
    }

    public StompEncoder header(StompHeader name, Slice value) {
        return name(name).append(value).endHeader();
    }

    public StompEncoder header(StompHeader name, CharSequence value) {
        return name(name).append(value).endHeader();
    }

    public StompEncoder header(StompHeader name, long value) {
        return name(name).append(value).endHeader();
    }

    public StompEncoder header(CharSequence name, CharSequence value) {
        return name(encode(name)).append(value).endHeader();
    }

    /** Starts a header whose value is then appended in parts, up to {@link #endHeader}. */
    public StompEncoder name(StompHeader name) {
        reserve(Vocabulary.SPAN);
        length = StompHeader.VOCABULARY.write(name, head, length);
        valueStart = length;
        return this;
    }

    /** As {@link #name(StompHeader)}, for any name but the empty one. */
    public StompEncoder name(Slice name) {
        if (name.length() == 0) {
            throw new IllegalArgumentException("a STOMP header needs a name");
        }
        escape(name, true);
        return put(':');
    }

    public StompEncoder append(Slice part) {
        escape(part, false);
        return this;
    }

    public StompEncoder append(CharSequence part) {
        return append(encode(part));
    }

    public StompEncoder append(long number) {
        if (number < 0) {
            put('-');
            // The last digit goes apart, since Long.MIN_VALUE has no opposite.
            return (number > -10 ? this : append(-(number / 10))).put((char) ('0' - number % 10));
        }
        if (number >= EIGHT_DIGITS) {
            return append(number / EIGHT_DIGITS).putDigits(Words.digitsOf(number % EIGHT_DIGITS), 0);
        }
        long digits = Words.digitsOf(number);
        return putDigits(digits, Math.min(Long.numberOfTrailingZeros(digits) / Byte.SIZE, Long.BYTES - 1));
    }

    public StompEncoder endHeader() {
        return put('\n');
    }

    /** Adds a header with the value of the well-known one that has just ended. */
    public StompEncoder repeatAs(StompHeader name) {
        int from = valueStart;
        int size = length - from;
        name(name).reserve(size);
        System.arraycopy(head, from, head, length, size);
        length += size;
        return this;
    }

    /** Returns the frame so far, for {@link #resume}. This allocates. */
    public Slice snapshot() {
        return Slice.of(Arrays.copyOf(head, length));
    }

    /** Starts a frame from this encoder's {@link #snapshot} of one that comes after the handshake. */
    public StompEncoder resume(Slice snapshot) {
        if (escapes != version) {
            escapes = version;
        }
        snapshot.copyTo(head, 0);
        length = snapshot.length();
        return this;
    }

    /** Shows what has been added to the snapshot that this frame resumed, until the next call on this encoder. */
    public Slice since(Slice snapshot) {
        return view.wrap(head, snapshot.length(), length - snapshot.length());
    }

    /** Adds what {@link #since} showed, on an encoder of the same version. */
    public StompEncoder appendEncoded(Slice encoded) {
        reserve(encoded.length());
        encoded.copyTo(head, length);
        length += encoded.length();
        return this;
    }

    /** Returns the most bytes that the frame takes if it ends now with a body of this length. */
    public int size(int bodyLength) {
        return length + Vocabulary.SPAN + MAX_NUMBER_BYTES + bodyLength;
    }

    /** Writes the frame, with no body. */
    public void end(ByteBuf out) {
        put('\n').put('\0');
        out.writeBytes(head, 0, length);
    }

    /** Writes the frame, with this body and its {@code content-length}. */
    public void end(ByteBuf out, Slice body) {
        int size = body.length();
        if (size > SMALL_BODY) {
            endHead(out, size);
            endBody(out.writeBytes(Slices.array(body), Slices.offset(body), size));
            return;
        }
        header(StompHeader.CONTENT_LENGTH, size).put('\n').reserve(size);
        body.copyTo(head, length);
        length += size;
        put('\0');
        out.writeBytes(head, 0, length);
    }

    /** Writes all that precedes the body, {@code content-length} included. The caller adds the body, then ends it. */
    public void endHead(ByteBuf out, int bodyLength) {
        header(StompHeader.CONTENT_LENGTH, bodyLength).put('\n');
        out.ensureWritable(length + bodyLength + 1).writeBytes(head, 0, length);
    }

    public static void endBody(ByteBuf out) {
        out.writeByte(0);
    }

    public static void heartBeat(ByteBuf out) {
        out.writeByte('\n');
    }

    private Slice encode(CharSequence text) {
        int most = text.length() * Utf8.MAX_BYTES_PER_CHAR;
        byte[] bytes = utf8.array().length >= most ? utf8.array() : new byte[2 * most];
        return utf8.wrap(bytes, 0, Utf8.encode(text, bytes, 0));
    }

    private void escape(Slice text, boolean name) {
        int from = Slices.offset(text);
        reserve(text.length() * Escapes.MAX_GROWTH + Long.BYTES);
        length = Escapes.encode(Slices.array(text), from, from + text.length(), head, length, escapes, name);
    }

    private StompEncoder putDigits(long digits, int skipped) {
        reserve(Long.BYTES);
        Words.put(head, length, (digits | ASCII_ZEROS) >>> (skipped * Byte.SIZE));
        length += Long.BYTES - skipped;
        return this;
    }

    private StompEncoder put(char ascii) {
        reserve(1);
        head[length++] = (byte) ascii;
        return this;
    }

    private void reserve(int bytes) {
        if (length + bytes > head.length) {
            head = Arrays.copyOf(head, 2 * (length + bytes));
        }
    }
}
