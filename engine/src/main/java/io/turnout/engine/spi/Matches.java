package io.turnout.engine.spi;

import org.jspecify.annotations.Nullable;

/** Where the event being read was routed. */
public interface Matches {
    int count();

    /** Returns the attachment of a matched destination, or null if that is closed or belongs to another reader. */
    @Nullable
    Object attachment(int index);

    /** Tells whether a destination of any reader that needs its events recorded is among the matches. */
    boolean mustBeRecorded();

    /** Tells whether the exchange that the event was published to has been deleted by now. */
    boolean isExchangeDeleted();

    /** Returns the tag given to {@link Inlet#claim}, or 0. */
    long tag();
}
