package io.turnout.management.definitions;

import io.turnout.broker.User;
import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.broker.spi.Session;
import io.turnout.broker.spi.SessionListener;
import io.turnout.broker.spi.Traffic;
import io.turnout.engine.Slice;
import io.turnout.transport.common.BrokerLoop;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A broker session that lasts for one HTTP request, so that the user's permissions are checked as for any client. */
public final class UserSession implements SessionListener, AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration RETRY = Duration.ofMillis(1);

    private final BrokerLoop loop;
    private final User user;
    private final String virtualHost;

    // The event loop owns these.
    private @Nullable Client client;
    private @Nullable Session session;
    private boolean dropped;
    private boolean confirmed;
    private boolean refused;
    private boolean returned;

    public UserSession(BrokerLoop loop, User user, String virtualHost) {
        this.loop = loop;
        this.user = user;
        this.virtualHost = virtualHost;
    }

    /** Returns once every declaration and deletion so far would outlast a crash. */
    public static void awaitSync(BrokerLoop loop) {
        long mark = loop.call(broker -> broker.administration().mark());
        await(loop, broker -> broker.administration().isSynced(mark));
    }

    /** Returns once every deletion so far has written its records, so that any other record follows them. */
    public static void awaitDeletions(BrokerLoop loop) {
        await(loop, broker -> !broker.administration().isDeleting());
    }

    /** Runs a step on the event loop. */
    public <T> T call(Function<Session, T> step) {
        return loop.call(broker -> step.apply(session(broker)));
    }

    /** Runs a step on the event loop, again and again until it returns true. */
    public void until(Predicate<Session> step) {
        await(loop, broker -> step.test(session(broker)));
    }

    /** Publishes this session's one message, waits until it is safe, and tells whether it went anywhere. */
    public boolean publish(String exchange, String key, Slice properties, byte[] body) {
        loop.call(broker -> {
            String shortage = broker.administration().shortage();
            if (shortage != null) {
                throw new BrokerLoop.UnavailableException("publishers are blocked: " + shortage);
            }
            session(broker)
                    .claim(
                            Slice.of(exchange),
                            Slice.of(key),
                            properties,
                            body.length,
                            Traffic.MANDATORY | Traffic.CONFIRM)
                    .putBytes(0, body, 0, body.length);
            session(broker).publish();
            return true;
        });
        until(unused -> confirmed || refused);
        if (refused && loop.call(broker -> broker.administration().hasJournalFailed())) {
            throw new BrokerLoop.UnavailableException("the journal has failed, so this was not saved");
        } else if (refused) {
            throw new BrokerException(ReplyCode.PRECONDITION_FAILED, "Unable to publish message. Check queue limits.");
        }
        return !returned;
    }

    @Override
    public void onConfirmed(long upTo) {
        confirmed = true;
    }

    @Override
    public void onRefused(long number) {
        refused = true;
    }

    @Override
    public void onReturned(Delivery message) {
        returned = true;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // a loop that has stopped has closed the client
    public void close() {
        loop.submit(broker -> {
            Optional.ofNullable(client).ifPresent(Client::close);
            return true;
        });
    }

    private Session session(Broker broker) {
        if (dropped) {
            throw new BrokerException(ReplyCode.NOT_FOUND, "the virtual host or the user has been deleted");
        } else if (session == null) {
            client = broker.connect(user, virtualHost, () -> dropped = true);
            session = client.openSession(this);
        }
        return session;
    }

    private static void await(BrokerLoop loop, Function<Broker, Boolean> condition) {
        long start = System.nanoTime();
        while (!loop.call(condition)) {
            if (System.nanoTime() - start > TIMEOUT.toNanos()) {
                throw new BrokerLoop.UnavailableException("the disk did not answer in " + TIMEOUT.toSeconds() + " s");
            }
            LockSupport.parkNanos(RETRY.toNanos());
        }
    }
}
