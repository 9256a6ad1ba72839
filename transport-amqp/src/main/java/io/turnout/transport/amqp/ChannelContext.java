package io.turnout.transport.amqp;

import io.netty.buffer.ByteBufAllocator;
import io.turnout.broker.spi.Client;
import io.turnout.codec.amqp.FrameEncoder;

/**
 * What the channels of one connection share.
 *
 * @param postpone has the method that is being served come again later, before any frame that follows it
 */
record ChannelContext(
        Client client,
        FrameEncoder encoder,
        Capabilities capabilities,
        BodyBudget budget,
        ByteBufAllocator allocator,
        Runnable postpone) {}
