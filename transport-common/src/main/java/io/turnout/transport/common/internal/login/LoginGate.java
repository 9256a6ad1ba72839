package io.turnout.transport.common.internal.login;

import static io.turnout.transport.common.internal.Logging.LOG;
import static java.lang.System.Logger.Level.INFO;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.turnout.broker.User;
import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Login;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.transport.common.internal.login.FailedLogins.Source;
import java.net.SocketAddress;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;

/**
 * The one way to log in, for every protocol. After failures it is the check that waits, not the answer: a right
 * password is as slow as a wrong one, so hanging up early or opening more connections teaches a guesser nothing. The
 * loop owns it.
 */
public final class LoginGate {
    private static final long REVIEW_MILLIS = 25;

    private record Attempt(Login login, SocketAddress from, Source source, CompletableFuture<User> outcome) {}

    private final Broker broker;
    private final ScheduledExecutorService loop;
    private final FailedLogins failures = new FailedLogins();
    private final ArrayDeque<Attempt> waiting = new ArrayDeque<>();
    private boolean reviewing;
    private boolean closed;

    public LoginGate(Broker broker, ScheduledExecutorService loop) {
        this.broker = broker;
        this.loop = loop;
    }

    /** Completes the outcome, now or later. If it is cancelled first, the login is never checked. */
    public void logIn(Login login, SocketAddress from, CompletableFuture<User> outcome) {
        Attempt attempt = new Attempt(login, from, Source.of(from, login.name()), outcome);
        if (closed) {
            outcome.completeExceptionally(stopping());
        } else if (login.password() == null || failures.isDue(attempt.source(), false, System.nanoTime())) {
            check(attempt);
        } else {
            waiting.add(attempt);
            reviewSoon();
        }
    }

    public void close() {
        closed = true;
        for (Attempt attempt = waiting.poll(); attempt != null; attempt = waiting.poll()) {
            attempt.outcome().completeExceptionally(stopping());
        }
    }

    public static BrokerException stopping() {
        return new BrokerException(ReplyCode.ACCESS_REFUSED, Broker.STOPPING);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a review is never cancelled
    private void reviewSoon() {
        if (!reviewing && !waiting.isEmpty()) {
            reviewing = true;
            loop.schedule(this::review, REVIEW_MILLIS, MILLISECONDS);
        }
    }

    private void review() {
        long now = System.nanoTime();
        for (int count = waiting.size(); count > 0; count--) {
            Attempt attempt = waiting.remove();
            if (attempt.outcome().isDone()) {
                continue;
            }
            if (failures.isDue(attempt.source(), true, now)) {
                check(attempt);
            } else {
                waiting.add(attempt);
            }
        }
        reviewing = false;
        reviewSoon();
    }

    private void check(Attempt attempt) {
        try {
            User user = broker.authenticate(attempt.login(), attempt.from());
            failures.onAdmitted(attempt.source());
            attempt.outcome().complete(user);
        } catch (RuntimeException e) {
            failures.onRefused(attempt.source(), System.nanoTime());
            LOG.log(INFO, "refused {0} from {1}", attempt.login(), attempt.from());
            attempt.outcome().completeExceptionally(e);
        }
    }
}
