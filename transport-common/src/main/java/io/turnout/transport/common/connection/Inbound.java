package io.turnout.transport.common.connection;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.util.ReferenceCountUtil;
import io.turnout.broker.spi.Client;
import io.turnout.transport.common.internal.buffer.InputBuffer;
import io.turnout.transport.common.socket.InputHolder;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides when one socket is read from, and when its connection decodes what was read. The loop owns it. */
@SuppressWarnings("FutureReturnValueIgnored") // a retry is never cancelled
final class Inbound {
    /** Nothing signals that postponed input can go on, so it is tried this often. */
    private static final long RETRY_MILLIS = 1;

    final SocketAccount.Share share;

    private final ConnectionHandler handler;
    private final Channel channel;
    private final Connection connection;
    private final Connections connections;
    private final Consumer<ByteBuf> decoder;
    private final InputBuffer input = new InputBuffer();
    private final Runnable decodeInTurn = this::decodeInTurn;
    /** Whether the socket is left unread until the scheduler gives its client another slice. */
    private boolean awaitingTurn;

    private boolean decoded;
    private InputHolder[] holders = {};
    private int bytesSinceProgress;
    private boolean published;
    private boolean waitingForMemory;
    private boolean postponed;
    private boolean retrying;
    private boolean throttled;
    private boolean blocked;
    private boolean received;
    private boolean ended;
    private boolean endUnreported;

    Inbound(ConnectionHandler handler, Channel channel, Connection connection, Connections connections) {
        this.handler = handler;
        this.channel = channel;
        this.connection = connection;
        this.connections = connections;
        decoder = connection::decode;
        share = connections.memory.input.open(handler::shed);
    }

    void onRead(Object message) {
        received = true;
        if (handler.isClosing() || !(message instanceof ByteBuf bytes)) {
            ReferenceCountUtil.release(message);
            return;
        }
        input.add(channel.alloc(), bytes);
        if (!postponed && !handler.isLoggingIn()) {
            decode();
        }
    }

    boolean mustWait() {
        Client client = handler.client();
        return client != null && client.mustWait(decodeInTurn);
    }

    void onEnd() {
        ended = true;
        endUnreported = true;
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
        if (postponed && !retrying && !handler.outbound.isBackedUp()) {
            retrying = true;
            channel.eventLoop().schedule(this::retry, RETRY_MILLIS, MILLISECONDS);
        }
    }

    void retry() {
        retrying = false;
        postponed = false;
        try {
            if (!handler.isClosing()) {
                decode();
                count(0);
                updateReading();
                reportEnd();
            }
        } catch (RuntimeException | Error e) {
            channel.pipeline().fireExceptionCaught(e);
        }
    }

    void addHolder(InputHolder holder) {
        holders = Arrays.copyOf(holders, holders.length + 1);
        holders[holders.length - 1] = holder;
    }

    /** Counts all that the connection holds, once it has been given this many more bytes. */
    void count(int bytesRead) {
        if (handler.client() == null) {
            return;
        }
        if (connections.memory.isInputTight()) {
            input.shrink(channel.alloc());
        }
        long held = input.heldBytes() + connection.unfinishedBytes();
        for (InputHolder holder : holders) {
            held += holder.heldBytes();
        }
        bytesSinceProgress += bytesRead;
        if (published || held == 0 || bytesSinceProgress >= SocketAccount.SMALL_BYTES) {
            bytesSinceProgress = 0;
            share.setBehind(false);
        }
        share.setOrDrop(held);
        handler.countState();
        waitingForMemory = connections.memory.holdsBack(this, published);
        published = false;
        updateReading();
    }

    boolean isWaitingForMemory() {
        return waitingForMemory;
    }

    void onMemoryGranted() {
        waitingForMemory = false;
        updateReading();
    }

    boolean isReadingLargeMessage() {
        return share.bytes() > SocketAccount.SMALL_BYTES && !throttled && !postponed;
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
        if (blocked != (shortage != null) && !handler.isClosing()) {
            blocked = shortage != null;
            Client client = handler.client();
            if (client != null) {
                client.setBlocked(blocked);
            }
            try {
                if (shortage != null) {
                    connection.onBlocked(shortage);
                } else {
                    connection.onUnblocked();
                }
            } catch (RuntimeException e) {
                channel.pipeline().fireExceptionCaught(e); // the loop calls this itself, and would end
            }
        }
    }

    /** Tells whether input has come since the last call. A peer that is not being read from counts as active. */
    boolean takeReceived() {
        boolean result = received || throttled || waitingForMemory || retrying || awaitingTurn;
        received = false;
        return result;
    }

    void updateReading() {
        share.setBehind(share.bytes() > 0 && !throttled && !waitingForMemory && !retrying && !awaitingTurn);
        if (ended || !channel.isOpen()) {
            return;
        }
        boolean reading = handler.isClosing()
                || (!throttled
                        && !waitingForMemory
                        && !postponed
                        && !awaitingTurn
                        && !handler.isLoggingIn()
                        && !handler.outbound.hasTooManyReplies());
        if (reading != channel.config().isAutoRead()) {
            channel.config().setAutoRead(reading);
        }
    }

    void discard() {
        waitingForMemory = false;
        setAwaitingTurn(false);
        input.discard();
    }

    private void reportEnd() {
        if (endUnreported && !postponed && !awaitingTurn && !handler.isLoggingIn() && !handler.isClosing()) {
            endUnreported = false;
            handler.onInputHandled();
        }
    }

    private void decode() {
        Client client = handler.client();
        if (client == null) {
            decodeNow();
            return;
        }
        decoded = false;
        client.handleInput(decodeInTurn);
        if (!decoded) {
            setAwaitingTurn(true);
        }
    }

    private void decodeInTurn() {
        decoded = true;
        try {
            if (handler.isClosing() || postponed) {
                setAwaitingTurn(false);
            } else {
                boolean afterItsRead = awaitingTurn;
                decodeNow();
                if (afterItsRead) {
                    count(0);
                }
                reportEnd();
            }
        } catch (RuntimeException | Error e) {
            channel.pipeline().fireExceptionCaught(e);
        }
    }

    private void setAwaitingTurn(boolean now) {
        if (now != awaitingTurn) {
            awaitingTurn = now;
            connections.readSizes.countWaiting(now ? 1 : -1);
            updateReading();
        }
    }

    private void decodeNow() {
        input.decodeWith(decoder);
        setAwaitingTurn(mustWait());
        Client client = handler.client();
        published |= client != null && client.takePublished();
        if (published && !throttled && !connections.admitsPublishers()) {
            throttled = true;
            connections.throttle(this);
            updateReading();
        }
    }
}
