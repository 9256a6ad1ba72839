package io.turnout.server.config;

/** A configuration file is wrong. The message gives the file, the line and the cause. */
public final class ConfigException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    ConfigException(String message) {
        super(message);
    }
}
