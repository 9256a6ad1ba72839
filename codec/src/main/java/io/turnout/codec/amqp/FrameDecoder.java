package io.turnout.codec.amqp;

import io.netty.buffer.ByteBuf;
import io.turnout.engine.Slice;

/**
 * Cuts a stream of bytes into frames. It keeps no part of a frame between calls, so the stream may be split anywhere.
 *
 * <p>Input is copied in bulk to an array and parsed there: the engine takes arrays, and one copy costs less than a
 * buffer's checks on every field. All of a thread's decoders share that array, so an idle connection holds none.
 */
public final class FrameDecoder {
    private static final ThreadLocal<Window> WINDOW = ThreadLocal.withInitial(Window::new);

    /** How much is copied at once, unless a frame needs more: little enough to stay in the first-level cache. */
    private static final int BATCH_BYTES = 16 * 1024;

    private final FrameHandler handler;
    private int maxFrameBytes = Frames.MAX_FRAME_BYTES;
    private boolean postponed;

    public FrameDecoder(FrameHandler handler) {
        this.handler = handler;
    }

    /** Sets the agreed frame size. Like RabbitMQ, this forgives a peer that leaves the 8 bytes of framing out of it. */
    public void setMaxFrameBytes(int bytes) {
        if (bytes < Frames.MIN_FRAME_BYTES || bytes > Frames.MAX_FRAME_BYTES) {
            throw new IllegalArgumentException("a frame size of " + bytes + " is out of range");
        }
        maxFrameBytes = bytes;
    }

    /** Leaves the method that the handler is being given, and all after it, for the next {@link #decode}. */
    public void postpone() {
        postponed = true;
    }

    /**
     * Hands over every whole frame, and moves the reader index past them.
     *
     * @throws FrameException at a malformed frame, or at the first 7 bytes of an oversized one; the stream is then of
     *     no more use
     */
    public void decode(ByteBuf in) {
        Window window = WINDOW.get();
        postponed = false;
        while (!postponed && in.readableBytes() >= Frames.PAYLOAD_OFFSET) {
            int firstFrameBytes = checked(in.getInt(in.readerIndex() + Frames.SIZE_OFFSET)) + Frames.OVERHEAD;
            if (firstFrameBytes > in.readableBytes()) {
                return;
            }
            int count = Math.max(firstFrameBytes, Math.min(in.readableBytes(), BATCH_BYTES));
            in.getBytes(in.readerIndex(), window.bytes, 0, count);
            in.skipBytes(decode(window, count));
        }
    }

    private int decode(Window window, int limit) {
        byte[] bytes = window.bytes;
        int frame = 0;
        while (limit - frame >= Frames.OVERHEAD) {
            int payload = frame + Frames.PAYLOAD_OFFSET;
            int end = payload + checked(Frames.intAt(bytes, frame + Frames.SIZE_OFFSET));
            if (end >= limit) {
                break;
            }
            if (bytes[end] != Frames.END) {
                throw FrameException.malformed("a frame ends with 0x%02X, not 0xCE".formatted(bytes[end]));
            }
            int channel = Frames.unsignedShortAt(bytes, frame + Frames.CHANNEL_OFFSET);
            switch (bytes[frame]) {
                case Frames.METHOD -> method(window, channel, payload, end);
                case Frames.CONTENT_HEADER -> contentHeader(window, channel, payload, end);
                case Frames.CONTENT_BODY -> handler.onContentBody(channel, window.view(payload, end));
                case Frames.HEARTBEAT -> heartbeat(channel, end - payload);
                default -> throw FrameException.malformed("there is no frame type " + (bytes[frame] & 0xFF));
            }
            if (postponed) {
                break;
            }
            frame = end + 1;
        }
        return frame;
    }

    private void method(Window window, int channel, int payload, int end) {
        if (end - payload < Integer.BYTES) {
            throw FrameException.malformed("a method frame is too short to name its method");
        }
        int ids = Frames.intAt(window.bytes, payload);
        Method method = Method.of(ids >>> Short.SIZE, ids & 0xFFFF);
        handler.onMethod(channel, method, window.arguments.wrap(method, payload + Integer.BYTES, end));
    }

    private void contentHeader(Window window, int channel, int payload, int end) {
        if (end - payload < Frames.PROPERTIES_OFFSET + Short.BYTES) {
            throw FrameException.malformed("a content header is too short");
        }
        int classId = Frames.unsignedShortAt(window.bytes, payload);
        if (classId != Frames.BASIC_CLASS) {
            throw new FrameException(
                    FrameException.Code.UNEXPECTED_FRAME, "a content header is for class " + classId + ", not basic");
        }
        long bodySize = Frames.longAt(window.bytes, payload + Frames.BODY_SIZE_OFFSET);
        handler.onContentHeader(channel, bodySize, window.view(payload + Frames.PROPERTIES_OFFSET, end));
    }

    private void heartbeat(int channel, int payloadSize) {
        if (payloadSize != 0) {
            throw FrameException.malformed("a heartbeat has a payload");
        }
        handler.onHeartbeat(channel);
    }

    private int checked(int payloadSize) {
        if (payloadSize < 0 || payloadSize > maxFrameBytes) {
            throw FrameException.malformed("a frame of " + (Integer.toUnsignedLong(payloadSize) + Frames.OVERHEAD)
                    + " bytes is over the limit of " + maxFrameBytes);
        }
        return payloadSize;
    }

    private static final class Window {
        final byte[] bytes = new byte[Frames.MAX_FRAME_BYTES + Frames.OVERHEAD];
        final Arguments arguments = new Arguments(bytes);
        private final Slice view = new Slice();

        Slice view(int from, int to) {
            return view.wrap(bytes, from, to - from);
        }
    }
}
