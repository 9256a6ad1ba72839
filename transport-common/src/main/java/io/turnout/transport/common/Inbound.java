package io.turnout.transport.common;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.util.ReferenceCountUtil;
import io.turnout.broker.spi.Client;
import org.jspecify.annotations.Nullable;

/** Decides when one socket is read from, and when its connection decodes what was read. The loop owns it. */
@SuppressWarnings("FutureReturnValueIgnored") // a retry is never cancelled
final class Inbound {
    /** Nothing signals that postponed input can go on, so it is tried this often. */
    private static final long RETRY_MILLIS = 1;

    final UnfinishedInput.Share share = new UnfinishedInput.Share();

    private final Wire wire;
    private final Channel channel;
    private final Connection connection;
    private final Sockets sockets;
    private final Input input = new Input();
    private boolean postponed;
    private boolean retrying;
    private boolean throttled;
    private boolean blocked;
    private boolean heard;
    private boolean ended;
    private boolean endOwed;

    Inbound(Wire wire, Channel channel, Connection connection, Sockets sockets) {
        this.wire = wire;
        this.channel = channel;
        this.connection = connection;
        this.sockets = sockets;
    }

    void onRead(Object message) {
        heard = true;
        if (wire.isClosing() || !(message instanceof ByteBuf bytes)) {
            ReferenceCountUtil.release(message);
            return;
        }
        input.add(channel.alloc(), bytes);
        if (!postponed && !wire.isLoggingIn()) {
            decode();
        }
    }

    void onEnd() {
        ended = true;
        endOwed = true;
        reportEnd();
    }

    boolean hasEnded() {
        return ended;
    }

    void postpone() {
        postponed = true;
        updateReading();
        retrySoon();
    }

    /** A socket that is backed up needs no timer: its writability will change. */
    void retrySoon() {
        if (postponed && !retrying && !wire.outbound.isBackedUp()) {
            retrying = true;
            channel.eventLoop().schedule(this::retry, RETRY_MILLIS, MILLISECONDS);
        }
    }

    void retry() {
        retrying = false;
        postponed = false;
        try {
            if (!wire.isClosing()) {
                decode();
                updateReading();
                reportEnd();
            }
        } catch (RuntimeException | Error e) {
            channel.pipeline().fireExceptionCaught(e);
        }
    }

    boolean isThrottled() {
        return throttled;
    }

    void stopReading() {
        throttled = true;
        updateReading();
    }

    void resume() {
        throttled = false;
        updateReading();
    }

    /** Tells a throttled publisher what is short, or that nothing is any more. */
    void report(@Nullable String shortage) {
        if (blocked != (shortage != null) && !wire.isClosing()) {
            blocked = shortage != null;
            Client client = wire.client();
            if (client != null) {
                client.setBlocked(blocked);
            }
            try {
                if (shortage != null) {
                    connection.onBlocked(shortage);
                } else {
                    connection.onUnblocked();
                }
            } catch (RuntimeException | OutOfMemoryError e) {
                channel.pipeline().fireExceptionCaught(e); // the loop calls this itself, and would end
            }
        }
    }

    /** Tells whether the peer has given a sign of life since the last call. One that is not read from cannot. */
    boolean takeHeard() {
        boolean result = heard || throttled || retrying;
        heard = false;
        return result;
    }

    void updateReading() {
        if (ended) {
            return;
        }
        channel.config()
                .setAutoRead(wire.isClosing()
                        || (!throttled && !postponed && !wire.isLoggingIn() && !wire.outbound.hasTooManyReplies()));
    }

    void discard() {
        input.discard();
    }

    private void reportEnd() {
        if (endOwed && !postponed && !wire.isLoggingIn() && !wire.isClosing()) {
            endOwed = false;
            wire.onInputHandled();
        }
    }

    private void decode() {
        input.decodeWith(connection);
        sockets.unfinished.update(share, input.bytes() + connection.unfinishedBytes());
        Client client = wire.client();
        if (client != null && client.takePublished() && !throttled && !sockets.admitsPublishers()) {
            throttled = true;
            sockets.throttle(this);
            updateReading();
        }
    }
}
