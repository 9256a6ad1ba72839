package io.turnout.bus;

import io.turnout.bus.spi.Link;
import java.io.IOException;

/** A subscription, which outlives the links that serve it. */
final class Registration<S, M> {
    private final S source;
    private final Mailbox<M> mailbox;
    private volatile Subscription onLink = () -> {};
    private volatile boolean linkRunsHandler;

    Registration(S source, Mailbox<M> mailbox) {
        this.source = source;
        this.mailbox = mailbox;
    }

    void renew(Link<S, M> link) throws IOException {
        mailbox.renew();
        onLink = link.subscribe(source, mailbox);
        linkRunsHandler = link.runsHandlers();
    }

    /** Waits for the handler, and so the caller must hold no lock that the handler may want. */
    void stopHandler() {
        if (linkRunsHandler) {
            unsubscribe();
        }
        mailbox.close();
    }

    void unsubscribe() {
        onLink.close();
    }
}
