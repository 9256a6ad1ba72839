package io.turnout.broker;

/** Something of which clients may have only so many. What a server recovers counts too, but is never refused. */
public enum Limit {
    /** The channels of one AMQP connection. */
    CHANNELS(2047, 1, 0xFFFF),

    /** The bytes of one AMQP frame. A STOMP frame's headers may take as many, up to 64 KiB. */
    FRAME_BYTES(128 * 1024, 4096, 128 * 1024),

    /** The queues of the whole server, with those behind STOMP subscriptions and direct replies. */
    QUEUES(1_000_000, 1, Integer.MAX_VALUE),

    /** The exchanges that clients have declared, in the whole server. */
    EXCHANGES(100_000, 1, Integer.MAX_VALUE),

    /** The bindings that clients have made, in the whole server. */
    BINDINGS(2_000_000, 1, Integer.MAX_VALUE),

    /** The AMQP consumers and STOMP subscriptions of the whole server. */
    CONSUMERS(1_000_000, 1, Integer.MAX_VALUE),

    /**
     * The milliseconds for which a delivery may stay unacknowledged where no {@code x-consumer-timeout} is given, or 0
     * for no limit. It spares streams, and STOMP subscribers of classic queues.
     */
    CONSUMER_TIMEOUT_MILLIS(30 * 60 * 1000, 0, Integer.MAX_VALUE);

    private final int byDefault;
    private final int least;
    private final int most;

    Limit(int byDefault, int least, int most) {
        this.byDefault = byDefault;
        this.least = least;
        this.most = most;
    }

    public int byDefault() {
        return byDefault;
    }

    /**
     * Returns the value, if this limit can have it.
     *
     * @throws IllegalArgumentException if it cannot
     */
    public int check(long value) {
        if (value < least || value > most) {
            throw new IllegalArgumentException("it must be from " + least + " to " + most + ", not " + value);
        }
        return (int) value;
    }
}
