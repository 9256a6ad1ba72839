package io.turnout.server.cli;

import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.DefaultChannelId;
import io.netty.channel.epoll.Epoll;

/** Sets Netty up on another core while the command line is parsed: each takes a quarter of a server's start. */
final class NettyStart {
    static {
        Epoll.isAvailable();
        DefaultChannelId.newInstance();
        PooledByteBufAllocator.DEFAULT.directBuffer(1).release();
    }

    private NettyStart() {}

    /** Returns once this class is initialised. Two threads that initialise Netty's classes at once may deadlock. */
    static void await() {}
}
