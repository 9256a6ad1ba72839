package io.turnout.transport.amqp;

import io.turnout.broker.spi.Client;
import io.turnout.codec.amqp.FrameEncoder;

/** What the channels of one connection share. */
record ChannelContext(Client client, FrameEncoder encoder, Capabilities capabilities, BodyBudget budget) {}
