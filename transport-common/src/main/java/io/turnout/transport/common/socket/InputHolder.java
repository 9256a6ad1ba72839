package io.turnout.transport.common.socket;

import io.netty.buffer.ByteBuf;

/** A handler that keeps a part of a frame between reads. It has that counted by sending itself on as a user event. */
public interface InputHolder {
    /** Returns the memory that it holds now. */
    int heldBytes();

    /** Returns the memory behind a buffer, which a pool may have made larger than was asked. */
    static int sizeOf(ByteBuf buffer) {
        return buffer.writerIndex() + buffer.maxFastWritableBytes();
    }
}
