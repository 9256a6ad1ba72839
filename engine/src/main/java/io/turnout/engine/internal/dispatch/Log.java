package io.turnout.engine.internal.dispatch;

import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** The engine's log. Logging is slow to load, so that waits for the first message. */
final class Log {
    private Log() {}

    static void write(Level level, String message, @Nullable Throwable cause) {
        // Names are users' text, and must not be able to forge a line.
        System.getLogger("io.turnout.engine").log(level, message.replaceAll("\\p{Cntrl}", "?"), cause);
    }
}
