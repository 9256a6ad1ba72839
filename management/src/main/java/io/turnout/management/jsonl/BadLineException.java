package io.turnout.management.jsonl;

import java.io.IOException;

/** A line is not an event. The message gives its number and the cause. */
public final class BadLineException extends IOException {
    private static final long serialVersionUID = 1;

    BadLineException(long line, String problem, Throwable cause) {
        super("line " + line + ": " + problem, cause);
    }
}
