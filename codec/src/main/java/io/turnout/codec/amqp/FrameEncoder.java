package io.turnout.codec.amqp;

import io.netty.buffer.ByteBuf;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.FieldTable;
import io.turnout.engine.spi.bytes.Slices;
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
    /** Enough for the longest {@code basic.deliver}. */
    private static final int STAGE_BYTES = 1024;

    private static final int MAX_SHORT_STRING_BYTES = 255;

    /** Room kept behind what is staged for the framing that may follow it before the next check. */
    private static final int FRAMING_BYTES = 2 * Frames.OVERHEAD + Frames.PROPERTIES_OFFSET;

    private static final Slice NO_PROPERTIES = Slice.of(new byte[Short.BYTES]);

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
        staged = startFrame(0, Frames.METHOD, 0);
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
        putShortString(claim(1 + text.length()), text);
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
        flush(endMethod(staged));
    }

    /**
     * Sends the method and its content. The properties cannot be cut, so their frame may exceed the agreed size.
     *
     * @param properties property flags and list, or no bytes for none
     */
    public void send(Slice properties, Slice body) {
        sendContent(endMethod(staged), properties, body);
    }

    /** Sends a {@code basic.deliver} and its content as the calls above would, with fewer steps and checks. */
    public void deliver(
            Recipient to, long tag, boolean redelivered, Slice exchange, Slice key, Slice properties, Slice body) {
        channel = to.channel;
        int at = to.frameStart.length;
        System.arraycopy(to.frameStart, 0, stage, 0, at);
        Frames.LONGS.set(stage, at, tag);
        stage[at + Long.BYTES] = (byte) (redelivered ? 1 : 0);
        at = putShortString(putShortString(at + Long.BYTES + 1, exchange), key);
        sendContent(endMethod(at), properties, body);
    }

    /** Encodes what every delivery to one consumer starts with. */
    public Recipient recipient(int onChannel, String consumerTag) {
        method(onChannel, Method.BASIC_DELIVER).shortString(consumerTag);
        return new Recipient(onChannel, Arrays.copyOf(stage, staged));
    }

    /** A consumer, as {@link #deliver} takes it. */
    public static final class Recipient {
        private final int channel;
        private final byte[] frameStart;

        private Recipient(int channel, byte[] frameStart) {
            this.channel = channel;
            this.frameStart = frameStart;
        }
    }

    // The methods below take the place in the stage to write at, and return the next.

    private void sendContent(int start, Slice properties, Slice body) {
        Slice list = properties.length() == 0 ? NO_PROPERTIES : properties;
        int bodySize = body.length();
        int at = startFrame(start, Frames.CONTENT_HEADER, Frames.PROPERTIES_OFFSET + list.length());
        Frames.INTS.set(stage, at, Frames.BASIC_CLASS << Short.SIZE);
        Frames.LONGS.set(stage, at + Frames.BODY_SIZE_OFFSET, (long) bodySize);
        at = endFrameWith(at + Frames.PROPERTIES_OFFSET, Slices.array(list), Slices.offset(list), list.length());
        int sent = 0;
        while (bodySize - sent > maxPayloadBytes) {
            at = bodyFrame(at, body, sent, maxPayloadBytes);
            sent += maxPayloadBytes;
        }
        flush(bodySize == 0 ? at : bodyFrame(at, body, sent, bodySize - sent));
    }

    private int bodyFrame(int at, Slice body, int from, int count) {
        return endFrameWith(
                startFrame(at, Frames.CONTENT_BODY, count), Slices.array(body), Slices.offset(body) + from, count);
    }

    private int startFrame(int at, int type, int payloadSize) {
        Frames.LONGS.set(stage, at, (long) type << 56 | (long) channel << 40 | (long) payloadSize << 8);
        return at + Frames.PAYLOAD_OFFSET;
    }

    private int endMethod(int at) {
        Frames.INTS.set(stage, Frames.SIZE_OFFSET, at - Frames.PAYLOAD_OFFSET);
        stage[at] = Frames.END;
        return at + 1;
    }

    private int endFrameWith(int at, byte[] bytes, int offset, int length) {
        int end = 0;
        if (length <= stage.length - at - FRAMING_BYTES) {
            System.arraycopy(bytes, offset, stage, at, length);
            end = at + length;
        } else {
            output.apply(at + length + 1).writeBytes(stage, 0, at).writeBytes(bytes, offset, length);
        }
        stage[end] = Frames.END;
        return end + 1;
    }

    private int putShortString(int at, Slice text) {
        int length = text.length();
        if (length > MAX_SHORT_STRING_BYTES) {
            throw new IllegalArgumentException("a short string cannot hold " + length + " bytes");
        }
        stage[at] = (byte) length;
        text.copyTo(stage, at + 1);
        return at + 1 + length;
    }

    private void flush(int length) {
        output.apply(length).writeBytes(stage, 0, length);
    }

    private int claim(int count) {
        int at = staged;
        if (count > stage.length - at - FRAMING_BYTES) {
            stage = Arrays.copyOf(stage, at + count + STAGE_BYTES);
        }
        staged = at + count;
        return at;
    }
}
