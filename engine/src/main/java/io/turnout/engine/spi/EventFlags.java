package io.turnout.engine.spi;

/** The bits of an event's flags. The journal stores them, so their values are fixed. */
public final class EventFlags {
    /** The publisher supplied the event's time. */
    public static final int SUPPLIED_TIME = 1;

    /** The event is meant for one recipient, as a reply is. Replay over the wire never shows it. */
    public static final int PRIVATE = 2;

    /** The event holds a secret, and never reaches the journal. */
    public static final int UNRECORDED = 4;

    /** The event's exchange was gone when the journal recorded it, so a later one of that name has no claim to it. */
    public static final int ORPHANED = 8;

    private EventFlags() {}
}
