package io.turnout.codec.stomp;

/** A frame that breaks the protocol or a limit. The message names the cause, and suits an ERROR frame. */
public final class StompException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StompException(String message) {
        super(message);
    }
}
