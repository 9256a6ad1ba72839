package io.turnout.management.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;

/** Server-sent events on their way to one client. Safe for any thread. */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write closes the socket, which onClose reports
public final class EventStream implements AutoCloseable {
    private static final int MOST_UNSENT_BYTES = 1 << 20;

    private final Channel channel;

    EventStream(Channel channel) {
        this.channel = channel;
    }

    /** Sends an event, or closes the stream if its reader has fallen 1 MiB behind. */
    public void send(String event, String data) {
        if (!channel.isActive() || channel.bytesBeforeWritable() > MOST_UNSENT_BYTES) {
            channel.close();
            return;
        }
        String text = "event: " + event + "\ndata: " + data.replaceAll("\r\n|\r|\n", "\ndata: ") + "\n\n";
        channel.writeAndFlush(Unpooled.wrappedBuffer(text.getBytes(UTF_8)))
                .addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
    }

    /** Tells whether the reader is keeping up. */
    public boolean isWritable() {
        return channel.isWritable();
    }

    /** Runs an action, which must not wait, once the stream has ended for any reason. */
    public void onClose(Runnable action) {
        channel.closeFuture().addListener(closed -> action.run());
    }

    /** Ends the stream, after what has been sent if the reader is keeping up. */
    @Override
    public void close() {
        if (channel.isWritable()) {
            channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
        } else {
            channel.close();
        }
    }
}
