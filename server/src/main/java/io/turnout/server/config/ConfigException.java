package io.turnout.server.config;

import java.nio.file.Path;

/** A configuration file is wrong. The message gives the file, the line and the cause. */
public final class ConfigException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    ConfigException(Path file, int line, String problem) {
        super(file + ", line " + line + ": " + problem);
    }
}
