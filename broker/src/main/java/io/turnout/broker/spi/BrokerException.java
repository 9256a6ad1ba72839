package io.turnout.broker.spi;

/** A refusal of what a client asked for. Its message, such as {@code NOT_FOUND - no queue 'q'}, is for that client. */
public class BrokerException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ReplyCode code;

    public BrokerException(ReplyCode code, String reason) {
        super(code + " - " + reason, null, false, false);
        this.code = code;
    }

    public ReplyCode code() {
        return code;
    }
}
