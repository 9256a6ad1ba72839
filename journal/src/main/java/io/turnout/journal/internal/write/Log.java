package io.turnout.journal.internal.write;

import java.time.ZoneId;

/** The logger of everything that writes. */
final class Log {
    static final System.Logger LOG = System.getLogger("io.turnout.journal");

    private Log() {}

    /** The JDK reads its time zones from a file for the first message, which may be that no file can be opened. */
    @SuppressWarnings("ReturnValueIgnored") // reading them is the point
    static void prepare() {
        if (LOG.isLoggable(System.Logger.Level.WARNING)) {
            ZoneId.systemDefault().getRules();
        }
    }
}
