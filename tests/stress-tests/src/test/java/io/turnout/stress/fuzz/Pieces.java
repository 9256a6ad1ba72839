package io.turnout.stress.fuzz;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** Ways for a socket to hand over a stream. */
public enum Pieces {
    WHOLE,
    BYTES,
    UNEVEN;

    /** Adds each piece to what the decoder has left unread, and calls it. */
    public void feed(byte[] stream, Consumer<ByteBuf> decoder) {
        SplittableRandom random = new SplittableRandom(Arrays.hashCode(stream));
        ByteBuf unread = Unpooled.buffer();
        for (int at = 0, length; at < stream.length; at += length) {
            int wanted = this == WHOLE ? stream.length : this == BYTES ? 1 : random.nextInt(1, 40);
            length = Math.min(wanted, stream.length - at);
            decoder.accept(unread.discardReadBytes().writeBytes(stream, at, length));
        }
    }

    /** Hands each piece to the channel's pipeline while it is open, and then closes it. */
    public void feed(byte[] stream, EmbeddedChannel channel) {
        feed(stream, piece -> {
            if (channel.isOpen()) {
                channel.pipeline().fireChannelRead(piece.copy());
            }
            piece.clear();
        });
        channel.finishAndReleaseAll();
    }
}
