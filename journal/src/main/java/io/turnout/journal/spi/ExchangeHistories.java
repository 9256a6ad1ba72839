package io.turnout.journal.spi;

import io.turnout.engine.Exchange;
import io.turnout.engine.spi.EventView;
import java.util.function.Predicate;

/**
 * Tells an exchange's events from those of any other that has had its name. The journal stores an id with each event, and
 * keeps the id of each name until its exchange is deleted, so one that is declared again after a restart goes on with its
 * history. Nothing here waits. Safe for any thread.
 */
public interface ExchangeHistories {
    /** Returns a test of whether an event with this exchange's names, from the journal or from the ring, is its own. */
    Predicate<EventView> of(Exchange exchange);

    /** Gives an exchange that has no events yet a new id, which outlasts a restart. */
    void begin(Exchange exchange);

    /** Gives an exchange a new id that nothing keeps. Its history ends with it, and its deletion ends no other. */
    void beginTransient(Exchange exchange);

    /**
     * Takes a name's events before a sequence out of its history, but none that was published since the journal was attached.
     */
    void startAt(String virtualHost, String exchange, long sequence);

    /** As {@link #startAt}, for every name that is given no start of its own. */
    void startOthersAt(long sequence);

    /** Returns the ticket after whose sync every deletion so far outlasts a crash. That sync has been asked for. */
    long deletionsTicket();
}
