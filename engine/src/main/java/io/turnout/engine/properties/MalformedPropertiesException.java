package io.turnout.engine.properties;

/** Bytes that should hold properties or a field table do not. The message says what is wrong with them. */
public final class MalformedPropertiesException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    MalformedPropertiesException(String message) {
        super(message);
    }
}
