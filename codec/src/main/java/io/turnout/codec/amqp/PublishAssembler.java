package io.turnout.codec.amqp;

import io.netty.buffer.ByteBufAllocator;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.EventProperties;
import io.turnout.engine.properties.MalformedPropertiesException;

/**
 * Joins one channel's {@code basic.publish}, content header and body frames into a message. Once a step reports it
 * whole, read it during that same frame's call, and {@link #reset}.
 *
 * <p>A body in one frame is not copied. A longer one gathers in {@link Fragments}.
 */
public final class PublishAssembler {
    private static final int MAX_ARGUMENT_BYTES = 2 * 256 + 1;
    private static final int PROPERTY_BYTES_KEPT = 16 * 1024;
    private static final int MANDATORY = 1;
    private static final int IMMEDIATE = 2;

    private final Fragments earlierFragments;
    private final byte[] address = new byte[MAX_ARGUMENT_BYTES];
    private final Slice exchange = new Slice();
    private final Slice key = new Slice();
    private final Slice properties = new Slice();
    private final EventProperties validator = new EventProperties();
    private final Slice lastFragment = new Slice();
    private byte[] propertyBytes = {};
    private int expected = Frames.METHOD;
    private int bits;
    private int bodySize;

    public PublishAssembler(ByteBufAllocator allocator) {
        earlierFragments = new Fragments(allocator);
    }

    /** Throws unless a method may come next, which it may not in the middle of a message. */
    public void requireIdle() {
        expect(Frames.METHOD);
    }

    /** Takes the arguments of {@code basic.publish}. */
    public void onPublish(Arguments arguments) {
        expect(Frames.METHOD);
        arguments.skipTicket().copyRestTo(address);
        int exchangeLength = address[0] & 0xFF;
        int keyLength = address[1 + exchangeLength] & 0xFF;
        exchange.wrap(address, 1, exchangeLength);
        key.wrap(address, 2 + exchangeLength, keyLength);
        bits = address[2 + exchangeLength + keyLength];
        expected = Frames.CONTENT_HEADER;
    }

    /** Takes the content header and validates its properties. Returns whether the message is whole. */
    public boolean onContentHeader(int size, Slice encodedProperties) {
        expect(Frames.CONTENT_HEADER);
        keep(encodedProperties);
        bodySize = size;
        lastFragment.wrap(address, 0, 0);
        expected = Frames.CONTENT_BODY;
        return size == 0;
    }

    /** Takes a part of the body. Returns whether the message is whole. */
    public boolean onContentBody(Slice fragment) {
        expect(Frames.CONTENT_BODY);
        int missing = bodySize - earlierFragments.bytes();
        if (fragment.length() == missing) {
            lastFragment.wrap(fragment.array(), fragment.offset(), missing);
            return true;
        }
        if (fragment.length() > missing) {
            throw FrameException.malformed("a body is longer than the " + bodySize + " bytes that its header gave");
        }
        earlierFragments.add(fragment, bodySize);
        return false;
    }

    public Slice exchange() {
        return exchange;
    }

    public Slice key() {
        return key;
    }

    public boolean mandatory() {
        return (bits & MANDATORY) != 0;
    }

    public boolean immediate() {
        return (bits & IMMEDIATE) != 0;
    }

    /** Returns the property flags and list, or no bytes when the flags name no property. */
    public Slice properties() {
        return properties;
    }

    public int bodySize() {
        return bodySize;
    }

    /** Returns the memory of the buffers in which a body is gathering. */
    public int bufferBytes() {
        return earlierFragments.heldBytes();
    }

    /** Returns the size of the array for properties, which is kept from one message to the next unless it is large. */
    public int heapBytes() {
        return propertyBytes.length;
    }

    /** Fills a slice of {@link #bodySize} bytes with the whole body. */
    public void copyBodyTo(Slice target) {
        earlierFragments.copyTo(target);
        target.putBytes(earlierFragments.bytes(), lastFragment.array(), lastFragment.offset(), lastFragment.length());
    }

    /** Forgets the message, whole or not, and frees what it held. */
    public void reset() {
        expected = Frames.METHOD;
        if (propertyBytes.length > PROPERTY_BYTES_KEPT) {
            propertyBytes = new byte[0];
            properties.wrap(propertyBytes, 0, 0);
        }
        earlierFragments.clear();
    }

    private void keep(Slice encoded) {
        try {
            validator.wrap(encoded).validate();
        } catch (MalformedPropertiesException e) {
            throw FrameException.malformed("bad properties: " + e.getMessage());
        }
        int length = encoded.length();
        if (length > propertyBytes.length) {
            propertyBytes = new byte[Math.max(length, 2 * propertyBytes.length)];
        }
        encoded.copyTo(propertyBytes, 0);
        properties.wrap(propertyBytes, 0, validator.isEmpty() ? 0 : length);
    }

    private void expect(int frameType) {
        if (frameType != expected) {
            throw new FrameException(
                    FrameException.Code.UNEXPECTED_FRAME,
                    "expected a " + nameOf(expected) + " frame, but got a " + nameOf(frameType) + " frame");
        }
    }

    private static String nameOf(int frameType) {
        return switch (frameType) {
            case Frames.METHOD -> "method";
            case Frames.CONTENT_HEADER -> "content header";
            default -> "content body";
        };
    }
}
