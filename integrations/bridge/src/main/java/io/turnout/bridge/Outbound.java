package io.turnout.bridge;

import io.turnout.bus.BrokerConnection;
import io.turnout.bus.spi.Threads;
import io.turnout.journal.Journal;
import io.turnout.journal.NamedCursor;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sends journalled events to the broker, and after any failure starts again from what is unsent. One thread runs it. */
final class Outbound {
    private final Route route;
    private final Identity identity;
    private final Journal journal;
    private final Spool spool;
    private final RefusedEvents refused;
    private final CountDownLatch closing;

    Outbound(Route route, Identity identity, Journal journal, CountDownLatch closing) {
        this.route = route;
        this.identity = identity;
        this.journal = journal;
        this.closing = closing;
        refused = new RefusedEvents(route, journal.directory());
        spool = new Spool(route, journal.directory(), cursor(route.name(), identity, journal));
    }

    static NamedCursor cursor(String bridgeName, Identity identity, Journal journal) {
        NamedCursor cursor = journal.cursor("bridge." + bridgeName);
        cursor.advanceTo(identity.afterSequence());
        return cursor;
    }

    /** Keeps the bridge out of retention's way until it closes, whether or not the broker is there. */
    CompletableFuture<Void> startSpooling() {
        return CompletableFuture.runAsync(new Spooler(route, identity, journal, spool, closing), Threads.POOL);
    }

    /** Ends the bridge's use of its spool, once it neither sends nor spools. */
    void close() {
        spool.close();
    }

    /** Forwards until the bridge closes. */
    void run(BrokerConnection remote) throws InterruptedException {
        Confirms confirms = new Confirms(remote, closing);
        refused.offerAgain(confirms);
        ErrorReporter errors = new ErrorReporter(route);
        while (confirms.awaitBroker()) {
            SendAttempt attempt = new SendAttempt(new OutboundFilter(route, identity), confirms, spool);
            try {
                attempt.run(journal);
                closing.await(Confirms.POLL_MS, TimeUnit.MILLISECONDS);
            } catch (ExecutionException e) {
                // If anything was sent, the connection reports an outage, or the next attempt meets the refusal first.
                if (!attempt.hasSentAny() && !confirms.isClosing() && !setAside(attempt.first(), e)) {
                    errors.report("cannot yet send " + describeUnsent(), e);
                    closing.await(Bridge.RETRY.toMillis(), TimeUnit.MILLISECONDS);
                }
            }
        }
    }

    private String describeUnsent() {
        return spool.isEmpty() ? "what follows sequence " + spool.journalPosition() : "the events in its spool";
    }

    private boolean setAside(@Nullable Outgoing first, Throwable refusal) {
        if (first == null || !refused.keepIfHopeless(first.sequence(), first.message(), refusal)) {
            return false;
        }
        spool.sentUpTo(first.sequence());
        return true;
    }
}
