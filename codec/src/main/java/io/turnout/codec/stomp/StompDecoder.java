package io.turnout.codec.stomp;

import io.netty.buffer.ByteBuf;

/**
 * Decodes one connection's frames, in either direction, and allocates nothing once warm. The stream may be split
 * anywhere, and no byte is searched twice. Call it from a {@code ByteToMessageDecoder}, or from anything else that
 * keeps unread bytes and appends to them:
 *
 * <pre>{@code
 * while (decoder.decode(in)) {
 *     handle(decoder.frame());
 * }
 * }</pre>
 */
public final class StompDecoder {
    private static final int UNSTATED = -1;

    private final StompFrame frame = new StompFrame();
    private final StompLimits limits;
    private final HeadParser head;
    private boolean inBody;
    private int statedLength;
    private int searched;

    public StompDecoder(StompLimits limits) {
        this.limits = limits;
        head = new HeadParser(frame, limits);
    }

    /** Sets the version of the frames that follow. It starts as 1.2. */
    public void version(StompVersion version) {
        head.version(version);
    }

    /** Returns the last frame decoded. After an exception, it has the headers that came before the fault. */
    public StompFrame frame() {
        return frame;
    }

    /**
     * Reads the next frame, skipping heart-beats. Returns false if more input is needed.
     *
     * @throws StompException as soon as the frame is seen to be malformed or over a limit; the stream is then lost
     */
    public boolean decode(ByteBuf in) {
        if (!inBody) {
            if (!head.parse(in)) {
                return false;
            }
            statedLength = frame.has(StompHeader.CONTENT_LENGTH)
                    ? withinLimit(frame.number(StompHeader.CONTENT_LENGTH))
                    : UNSTATED;
            searched = 0;
        }
        int length = statedLength == UNSTATED ? findTerminator(in) : checkTerminator(in);
        inBody = length < 0;
        if (inBody) {
            return false;
        }
        int start = in.readerIndex();
        frame.body(in, start, length);
        in.readerIndex(start + length + 1);
        return true;
    }

    private int checkTerminator(ByteBuf in) {
        if (in.readableBytes() <= statedLength) {
            return -1;
        }
        if (in.getByte(in.readerIndex() + statedLength) != 0) {
            throw new StompException("the body does not end after its content-length of " + statedLength + " bytes");
        }
        return statedLength;
    }

    private int findTerminator(ByteBuf in) {
        int start = in.readerIndex();
        int terminator = in.indexOf(start + searched, in.writerIndex(), (byte) 0);
        if (terminator >= 0) {
            return withinLimit(terminator - start);
        }
        searched = withinLimit(in.readableBytes());
        return -1;
    }

    private int withinLimit(long bodyLength) {
        if (bodyLength > limits.maxBodyBytes()) {
            throw new StompException("the body is over the limit of " + limits.maxBodyBytes() + " bytes");
        }
        return (int) bodyLength;
    }
}
