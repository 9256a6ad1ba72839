package io.turnout.bus;

import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Link;
import io.turnout.bus.spi.Threads;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A connection to any bus. It keeps to the limits of its {@link BusSettings}, and when the bus goes away it reports
 * that, connects again, renews its subscriptions and sends what waited meanwhile. Safe for any thread.
 *
 * @param <S> what a subscription names
 * @param <M> the message
 */
public abstract class Connection<S, M> implements AutoCloseable {
    private static final long FIRST_RETRY_MS = 50;
    private static final long LAST_RETRY_MS = 5_000;

    /** Opens one link, which calls {@code onLost} if it ends by itself. */
    public interface Dialer<S, M> {
        Link<S, M> dial(Consumer<Throwable> onLost) throws IOException;
    }

    private final BusSettings settings;
    private final Dialer<S, M> dialer;
    private final Pacer pacer;
    private final List<Runnable> reconnectListeners = new CopyOnWriteArrayList<>();
    private final CountDownLatch closed = new CountDownLatch(1);

    /** Its monitor is held while any is made, renewed or ended, and is taken before that of {@link #held}. */
    private final Set<Registration<S, M>> registrations = new LinkedHashSet<>();

    /** What waits for the bus to return. Its monitor also guards changes of {@link #link}. */
    private final ArrayDeque<M> held = new ArrayDeque<>();

    private volatile @Nullable Link<S, M> link;

    /** Connects, or throws {@link BusException}: only a connection that has once worked is tried again. */
    protected Connection(BusSettings settings, Dialer<S, M> dialer) {
        this.settings = settings;
        this.dialer = dialer;
        this.pacer = new Pacer(settings.rate());
        if (!settings.sockets().tryAcquire()) {
            throw new BusException("cannot connect to " + settings + ": the socket limit is reached");
        }
        try {
            connect();
        } catch (IOException e) {
            settings.sockets().release();
            throw Failures.of("cannot connect to " + settings, e);
        } catch (RuntimeException e) {
            settings.sockets().release();
            throw e;
        }
    }

    /**
     * Hands a message to the bus, or holds it while the bus is away. One that is on its way when the bus goes away is
     * lost; {@link #sendConfirmed} tells.
     *
     * @throws BusException if the send buffer is full, or the connection is closed
     */
    public final void send(M message) {
        pacer.awaitTurn();
        while (true) {
            Link<S, M> current = link;
            if (current == null) {
                if (hold(message)) {
                    return;
                }
                continue;
            }
            try {
                current.send(message);
                return;
            } catch (IOException e) {
                lose(current, e);
            }
        }
    }

    /**
     * Sends a message. The result completes when the bus has taken responsibility for it, and fails if the bus refuses
     * it or is away. It may complete on the link's own thread, so what depends on it must not block.
     */
    public final CompletableFuture<Void> sendConfirmed(M message) {
        pacer.awaitTurn();
        requireOpen();
        Link<S, M> current = link;
        if (current == null) {
            return CompletableFuture.failedFuture(new BusException(settings + " is away"));
        }
        try {
            return current.sendConfirmed(toBeKept(message));
        } catch (IOException e) {
            lose(current, e);
            return CompletableFuture.failedFuture(Failures.of("cannot send to " + settings, e));
        }
    }

    /** Returns a message in the form in which the bus is asked to confirm it. */
    protected M toBeKept(M message) {
        return message;
    }

    /** Subscribes. Every later message is seen; while the bus is away, that starts when it returns. */
    public final Subscription subscribe(S source, Handler<M> handler) {
        Registration<S, M> registration =
                new Registration<>(source, new Mailbox<>(handler, settings, this::restartLink));
        synchronized (registrations) {
            requireOpen();
            Link<S, M> current = link;
            if (current != null) {
                try {
                    registration.renew(current);
                } catch (IOException e) {
                    throw Failures.of("cannot subscribe to " + source + " at " + settings, e);
                }
            }
            registrations.add(registration);
        }
        return () -> unsubscribe(registration);
    }

    public final boolean isConnected() {
        return link != null;
    }

    /** Adds an action to run each time the bus has returned and the subscriptions are renewed. */
    public final void onReconnect(Runnable action) {
        reconnectListeners.add(action);
    }

    public final BusSettings settings() {
        return settings;
    }

    /** Ends every subscription, lets what was sent reach the bus, and disconnects. */
    @Override
    public final void close() {
        List<Registration<S, M>> all;
        synchronized (registrations) {
            all = List.copyOf(registrations);
        }
        all.forEach(Registration::stopHandler);
        Link<S, M> last;
        int unsent;
        synchronized (held) {
            if (isClosed()) {
                return;
            }
            closed.countDown();
            last = link;
            link = null;
            unsent = held.size();
            held.clear();
        }
        if (last != null) {
            last.close();
        }
        settings.sockets().release();
        if (unsent > 0) {
            settings.report(new BusException("closed while " + settings + " was away; messages unsent: " + unsent));
        }
    }

    private void unsubscribe(Registration<S, M> registration) {
        registration.stopHandler();
        synchronized (registrations) {
            if (registrations.remove(registration) && !isClosed()) {
                registration.unsubscribe();
            }
        }
    }

    /** Closes the link at once, so that no later acknowledgement covers a batch that failed. */
    private void restartLink(Throwable cause) {
        Link<S, M> current = link;
        if (current != null) {
            lose(current, cause);
            current.close();
        }
    }

    /** Returns false if the bus has returned meanwhile. */
    private boolean hold(M message) {
        synchronized (held) {
            requireOpen();
            if (link == null && held.size() >= settings.sendBuffer()) {
                throw new BusException(settings + " is away, and the send buffer of " + held.size() + " is full");
            }
            return link == null && held.add(message);
        }
    }

    private void connect() throws IOException {
        CompletableFuture<Throwable> loss = new CompletableFuture<>();
        Link<S, M> fresh = dialer.dial(loss::complete);
        try {
            synchronized (registrations) {
                for (Registration<S, M> registration : registrations) {
                    registration.renew(fresh);
                }
                sendHeldThenUse(fresh);
            }
        } catch (IOException | RuntimeException e) {
            fresh.close();
            throw e;
        }
        var unused = loss.thenAccept(cause -> lose(fresh, cause));
    }

    private void sendHeldThenUse(Link<S, M> fresh) throws IOException {
        while (true) {
            M next;
            synchronized (held) {
                requireOpen();
                next = held.peek();
                if (next == null) {
                    link = fresh;
                    return;
                }
            }
            try {
                fresh.send(next);
            } catch (RuntimeException e) {
                settings.report(Failures.of("cannot send " + next, e));
            }
            synchronized (held) {
                held.poll();
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // a loss counts only for the very link that is in use
    private void lose(Link<S, M> lost, Throwable cause) {
        synchronized (held) {
            if (link != lost) {
                return;
            }
            link = null;
        }
        Threads.POOL.execute(() -> {
            settings.report(Failures.of("lost " + settings, cause));
            lost.close();
            if (reconnect()) {
                reconnectListeners.forEach(this::runListener);
            }
        });
    }

    private void runListener(Runnable listener) {
        try {
            listener.run();
        } catch (RuntimeException e) {
            settings.report(Failures.of("an action failed after reconnecting to " + settings, e));
        }
    }

    private boolean reconnect() {
        String reported = "";
        try {
            for (long delay = FIRST_RETRY_MS;
                    !closed.await(delay, TimeUnit.MILLISECONDS);
                    delay = Math.min(2 * delay, LAST_RETRY_MS)) {
                try {
                    connect();
                    return true;
                } catch (IOException | RuntimeException e) {
                    String cause = Failures.describe(e);
                    if (!cause.equals(reported) && !isClosed()) {
                        reported = cause;
                        settings.report(Failures.of("cannot yet reconnect to " + settings, e));
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return false;
    }

    private boolean isClosed() {
        return closed.getCount() == 0;
    }

    private void requireOpen() {
        if (isClosed()) {
            throw new BusException("the connection to " + settings + " is closed");
        }
    }
}
