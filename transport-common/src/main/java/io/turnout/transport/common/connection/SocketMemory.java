package io.turnout.transport.common.connection;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.MemoryBudget;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.transport.common.connection.SocketAccount.Level;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * The accounts of logged-in sockets, and who waits while one is overdrawn. For output those are the deliveries that are large,
 * or whose socket is behind. For input it is all large messages but one, which would otherwise wait for each other for good.
 * The loop owns it.
 */
final class SocketMemory {
    /** Nothing signals that a socket has sent a part of its output, so they are looked at this often. */
    private static final long REVIEW_MILLIS = 5;

    final SocketAccount state;
    final SocketAccount input;
    final SocketAccount output;

    private final MemoryBudget budget;
    private final Collection<ConnectionHandler> open;
    private final ScheduledExecutorService loop;
    private final Set<Inbound> waiting = new LinkedHashSet<>();
    private Level outputLevel = Level.UNDER_LIMIT;
    private @Nullable Inbound finishing;
    private boolean reviewing;

    SocketMemory(
            MemoryBudget budget, int maxBodyBytes, Collection<ConnectionHandler> open, ScheduledExecutorService loop) {
        this.budget = budget;
        this.open = open;
        this.loop = loop;
        state = new SocketAccount(budget.connections, 8, 0);
        // Input's reserve is larger, since a socket can be made to wait only after a read.
        input = new SocketAccount(budget.input, 2, maxBodyBytes);
        output = new SocketAccount(budget.output, 8, maxBodyBytes);
    }

    void checkRoomForConnection(long bytes) {
        if (!budget.connections.hasRoomFor(bytes)) {
            throw new BrokerException(
                    ReplyCode.RESOURCE_ERROR,
                    "the server has no memory for more connections: its limit of "
                            + (budget.connections.limitBytes() >> 20) + " MiB is reached, and follows from its heap");
        }
    }

    boolean isInputTight() {
        return budget.input.isTight();
    }

    /** Tells whether a socket that has just been read from must wait before the next read. */
    boolean holdsBack(Inbound socket, boolean finishedMessage) {
        if (finishedMessage && socket == finishing) {
            finishing = null;
        }
        if (input.level() == Level.UNDER_LIMIT) {
            return false;
        }
        reviewSoon();
        boolean waits = socket != finishing && socket.share.bytes() > SocketAccount.SMALL_BYTES;
        if (waits) {
            waiting.add(socket);
        }
        return waits;
    }

    boolean isOutputOver() {
        return outputLevel != Level.UNDER_LIMIT;
    }

    /** Returns the size of the largest message that a socket may be given now, which is negative for none. */
    int largestDelivery(SocketAccount.Share share) {
        return !isOutputOver()
                ? Integer.MAX_VALUE
                : outputLevel == Level.FULL || share.isBehind() ? -1 : SocketAccount.SMALL_BYTES;
    }

    void onOutputCounted() {
        Level now = output.level();
        if (now.compareTo(outputLevel) > 0) {
            reviewSoon();
            setOutputLevel(now);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a review is never cancelled
    private void reviewSoon() {
        if (!reviewing) {
            reviewing = true;
            loop.schedule(this::review, REVIEW_MILLIS, MILLISECONDS);
        }
    }

    private void review() {
        reviewing = false;
        if (isOutputOver()) {
            open.forEach(handler -> handler.outbound.countUnsent());
            output.dropStalled();
            setOutputLevel(output.level());
        }
        input.dropStalled();
        resumeInput();
        if (isOutputOver() || input.level() != Level.UNDER_LIMIT) {
            reviewSoon();
        }
    }

    private void resumeInput() {
        waiting.removeIf(socket -> !socket.isWaitingForMemory());
        if (input.level() == Level.UNDER_LIMIT) {
            finishing = null;
            waiting.forEach(Inbound::onMemoryGranted);
            waiting.clear();
        } else if (finishing == null || !finishing.isReadingLargeMessage()) {
            finishing = waiting.stream()
                    .max(Comparator.comparingLong(socket -> socket.share.bytes()))
                    .orElse(null);
            if (finishing != null) {
                finishing.onMemoryGranted();
            }
        }
    }

    private void setOutputLevel(Level now) {
        if (now != outputLevel) {
            outputLevel = now;
            open.forEach(handler -> handler.outbound.updateDelivering());
        }
    }
}
