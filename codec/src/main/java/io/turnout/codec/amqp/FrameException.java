package io.turnout.codec.amqp;

/** The peer broke the protocol, which ends its connection. The message is the reply text for that peer. */
public final class FrameException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** AMQP's reply codes for a broken protocol. */
    public enum Code {
        FRAME_ERROR(501),
        SYNTAX_ERROR(502),
        COMMAND_INVALID(503),
        CHANNEL_ERROR(504),
        UNEXPECTED_FRAME(505);

        private final int number;

        Code(int number) {
            this.number = number;
        }

        public int number() {
            return number;
        }
    }

    private final Code code;

    public FrameException(Code code, String reason) {
        super(code + " - " + reason, null, false, false);
        this.code = code;
    }

    public Code code() {
        return code;
    }

    static FrameException malformed(String reason) {
        return new FrameException(Code.FRAME_ERROR, reason);
    }
}
