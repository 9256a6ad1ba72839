package io.turnout.transport.amqp;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.ReplyCode;

/** Bounds the size of one body, and the memory that all of a connection's half-received messages hold together. */
final class BodyBudget {
    private static final int LARGEST_BODIES_AT_ONCE = 4;
    private static final long LEAST_BUDGET_BYTES = 64 << 20;

    private final int maxBodyBytes;
    private final long maxHeldBytes;
    private long heldBytes;

    /** The memory that the channels' assemblers take for those messages, off the heap and on it. */
    long bufferBytes;

    long heapBytes;

    BodyBudget(int maxBodyBytes) {
        this.maxBodyBytes = maxBodyBytes;
        this.maxHeldBytes = Math.max(LEAST_BUDGET_BYTES, (long) LARGEST_BODIES_AT_ONCE * maxBodyBytes);
    }

    /** Returns the unsigned size that a content header announced, if a body may be that large. */
    int checkSize(long bodySize) {
        if (bodySize < 0 || bodySize > maxBodyBytes) {
            throw new BrokerException(
                    ReplyCode.PRECONDITION_FAILED,
                    "message size " + Long.toUnsignedString(bodySize) + " is larger than the limit of " + maxBodyBytes);
        }
        return (int) bodySize;
    }

    void hold(int bytes) {
        heldBytes += bytes;
        if (heldBytes > maxHeldBytes) {
            throw new BrokerException(
                    ReplyCode.RESOURCE_ERROR,
                    "this connection's unfinished messages are over the limit of " + maxHeldBytes + " bytes");
        }
    }

    void release(int bytes) {
        heldBytes -= bytes;
    }
}
