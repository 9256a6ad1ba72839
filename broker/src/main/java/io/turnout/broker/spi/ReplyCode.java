package io.turnout.broker.spi;

/** Why the broker refused something, in AMQP's words and numbers. */
public enum ReplyCode {
    CONNECTION_FORCED(320),
    ACCESS_REFUSED(403),
    NOT_FOUND(404),
    RESOURCE_LOCKED(405),
    PRECONDITION_FAILED(406),
    COMMAND_INVALID(503),
    RESOURCE_ERROR(506),
    NOT_ALLOWED(530),
    NOT_IMPLEMENTED(540),
    INTERNAL_ERROR(541);

    private final int number;

    ReplyCode(int number) {
        this.number = number;
    }

    public int number() {
        return number;
    }

    /** Tells whether AMQP closes the whole connection for this, and not only the channel. */
    public boolean closesConnection() {
        return number >= 500 || this == CONNECTION_FORCED;
    }
}
