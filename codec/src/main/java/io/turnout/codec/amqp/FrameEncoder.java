package io.turnout.codec.amqp;

import io.netty.buffer.ByteBuf;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.FieldTable;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Writes frames: start a {@link #method}, add its arguments in order, and {@link #send} it.
 *
 * <pre>{@code
 * encoder.method(channel, Method.BASIC_ACK).int64(tag).bit(multiple).send();
 * }</pre>
 *
 * <p>Frames are put together in a small array, so that a short message reaches the output in one copy.
 */
public final class FrameEncoder {
    private static final int STAGE_BYTES = 1024;
    private static final int MAX_SHORT_STRING_BYTES = 255;

    /** Room kept behind staged content for the framing that may follow it before the next check. */
    private static final int FRAMING_BYTES = 2 * Frames.OVERHEAD;

    private final IntFunction<ByteBuf> output;
    private byte[] stage = new byte[STAGE_BYTES];
    private int staged;
    private int channel;
    private int maxPayloadBytes = Frames.MAX_FRAME_BYTES - Frames.OVERHEAD;

    /** Creates an encoder whose output, given a number of bytes, returns a buffer to append that many to. */
    public FrameEncoder(IntFunction<ByteBuf> output) {
        this.output = output;
    }

    /** Sets the agreed frame size, within which bodies are cut. */
    public void setMaxFrameBytes(int bytes) {
        maxPayloadBytes = bytes - Frames.OVERHEAD;
    }

    public void sendProtocolHeader() {
        output.apply(Long.BYTES).writeLong(Frames.PROTOCOL_HEADER);
    }

    public void sendHeartbeat() {
        output.apply(Frames.OVERHEAD).writeLong((long) Frames.HEARTBEAT << 56 | (Frames.END & 0xFF));
    }

    /** Starts a method, and drops any that was started and not sent. */
    public FrameEncoder method(int onChannel, Method method) {
        channel = onChannel;
        staged = 0;
        startFrame(Frames.METHOD, 0);
        return uint32(method.classId() << Short.SIZE | method.methodId());
    }

    /** Adds one byte, or up to eight bits that follow each other, the first in the lowest place. */
    public FrameEncoder octet(int value) {
        int at = claim(1);
        stage[at] = (byte) value;
        return this;
    }

    /** Adds a bit that has no other beside it. */
    public FrameEncoder bit(boolean value) {
        return octet(value ? 1 : 0);
    }

    public FrameEncoder uint16(int value) {
        int at = claim(Short.BYTES);
        Frames.SHORTS.set(stage, at, (short) value);
        return this;
    }

    public FrameEncoder uint32(int value) {
        int at = claim(Integer.BYTES);
        Frames.INTS.set(stage, at, value);
        return this;
    }

    public FrameEncoder int64(long value) {
        int at = claim(Long.BYTES);
        Frames.LONGS.set(stage, at, value);
        return this;
    }

    public FrameEncoder shortString(Slice text) {
        int length = text.length();
        if (length > MAX_SHORT_STRING_BYTES) {
            throw new IllegalArgumentException("a short string cannot hold " + length + " bytes");
        }
        int at = claim(1 + length);
        stage[at] = (byte) length;
        text.copyTo(stage, at + 1);
        return this;
    }

    public FrameEncoder shortString(String text) {
        return shortString(Slice.of(text));
    }

    /** Adds a short string for people to read, cut between two characters if it is too long. */
    public FrameEncoder replyText(String text) {
        Slice bytes = Slice.of(text);
        int length = Math.min(bytes.length(), MAX_SHORT_STRING_BYTES);
        while (length < bytes.length() && (bytes.getByte(length) & 0xC0) == 0x80) {
            length--;
        }
        return shortString(bytes.wrap(bytes.array(), 0, length));
    }

    public FrameEncoder longString(Slice content) {
        int at = uint32(content.length()).claim(content.length());
        content.copyTo(stage, at);
        return this;
    }

    public FrameEncoder table(Map<String, ?> table) {
        return longString(FieldTable.of(table).encoded());
    }

    /** Sends the method. */
    public void send() {
        endMethod();
        flush();
    }

    /**
     * Sends the method and its content. The properties cannot be cut, so their frame may exceed the agreed size.
     *
     * @param properties property flags and list, or no bytes for none
     */
    public void send(Slice properties, Slice body) {
        endMethod();
        int bodySize = body.length();
        int propertyBytes = properties.length();
        startFrame(Frames.CONTENT_HEADER, Frames.PROPERTIES_OFFSET + Math.max(propertyBytes, Short.BYTES));
        uint32(Frames.BASIC_CLASS << Short.SIZE).int64(bodySize);
        if (propertyBytes == 0) {
            uint16(0);
        } else {
            content(properties.array(), properties.offset(), propertyBytes);
        }
        octet(Frames.END);
        for (int sent = 0; sent < bodySize; ) {
            int count = Math.min(bodySize - sent, maxPayloadBytes);
            startFrame(Frames.CONTENT_BODY, count);
            content(body.array(), body.offset() + sent, count);
            octet(Frames.END);
            sent += count;
        }
        flush();
    }

    private void startFrame(int type, int payloadSize) {
        int at = claim(Frames.PAYLOAD_OFFSET);
        stage[at] = (byte) type;
        Frames.SHORTS.set(stage, at + Frames.CHANNEL_OFFSET, (short) channel);
        Frames.INTS.set(stage, at + Frames.SIZE_OFFSET, payloadSize);
    }

    private void endMethod() {
        Frames.INTS.set(stage, Frames.SIZE_OFFSET, staged - Frames.PAYLOAD_OFFSET);
        octet(Frames.END);
    }

    private void content(byte[] bytes, int offset, int length) {
        if (length <= stage.length - staged - FRAMING_BYTES) {
            System.arraycopy(bytes, offset, stage, staged, length);
            staged += length;
        } else {
            output.apply(staged + length + 1).writeBytes(stage, 0, staged).writeBytes(bytes, offset, length);
            staged = 0;
        }
    }

    private void flush() {
        output.apply(staged).writeBytes(stage, 0, staged);
    }

    private int claim(int count) {
        int at = staged;
        if (count > stage.length - at) {
            stage = Arrays.copyOf(stage, at + count + STAGE_BYTES);
        }
        staged = at + count;
        return at;
    }
}
