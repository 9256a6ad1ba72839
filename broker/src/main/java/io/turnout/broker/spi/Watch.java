package io.turnout.broker.spi;

import io.turnout.engine.spi.EventView;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A look at the events that are published to one exchange. Unlike a binding it changes nothing: an event that only a
 * watch sees is still returned or sent to the alternate. It hides what a replay would hide, and ends with its client.
 */
public interface Watch {
    /** Shows the listener each later event, which is valid during the call. The listener must not call the broker. */
    void follow(Consumer<EventView> listener);

    /**
     * Returns the test for which of the journal's events may be shown.
     *
     * @throws BrokerException {@code ACCESS_REFUSED} if the user may not replay
     */
    Predicate<EventView> history();

    /** Tells whether the exchange has been deleted, after which nothing more is shown. */
    boolean isExchangeDeleted();
}
