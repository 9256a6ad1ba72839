package io.turnout.engine.spi;

/** The bits of an event's flags. The journal stores some of them, whose values are fixed. */
public final class EventFlags {
    /** The publisher supplied the event's time. */
    public static final int SUPPLIED_TIME = 1;

    /** The event is meant for one recipient, as a reply is. Replay over the wire never shows it. */
    public static final int PRIVATE = 2;

    /** The event holds a secret, and never reaches the journal. */
    public static final int UNRECORDED = 4;

    /** In a journal of format 1: the event's exchange was gone when it was recorded, so it is no later one's. */
    public static final int ORPHANED = 8;
    /** A server published the event, for a client or as a dead letter. */
    public static final int FROM_BROKER = 16;

    /** The event has {@code BCC} keys, which the server that published it keeps apart. */
    public static final int BLIND_COPIES = 32;

    /** The flags that the journal stores. The others mean something in the ring alone. */
    public static final int STORED = SUPPLIED_TIME | PRIVATE | ORPHANED;

    private EventFlags() {}
}
