/**
 * AMQP 0-9-1 frames to and from Netty buffers, without garbage. {@link io.turnout.codec.amqp.FrameDecoder} reads them
 * and {@link io.turnout.codec.amqp.FrameEncoder} writes them; each belongs to one thread at a time.
 */
@NullMarked
package io.turnout.codec.amqp;

import org.jspecify.annotations.NullMarked;
