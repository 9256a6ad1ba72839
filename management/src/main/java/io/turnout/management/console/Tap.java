package io.turnout.management.console;

import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.Watch;

/** Gathers events for a browser. Once made, it belongs to the event loop. */
interface Tap {
    /** What a browser is sent, as JSON. */
    interface Update {
        boolean done();
    }

    void open(Client client, Watch watch);

    /** Works for a moment between updates, and tells whether there is more to do. */
    default boolean readAhead() {
        return false;
    }

    /** Returns what has happened since the last call. It is called only while the browser keeps up. */
    Update next(Broker broker);

    default void close() {}
}
