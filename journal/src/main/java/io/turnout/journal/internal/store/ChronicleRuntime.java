package io.turnout.journal.internal.store;

import io.turnout.journal.JournalException;
import io.turnout.journal.spi.JournalAccess;
import net.openhft.chronicle.queue.ChronicleQueue;

/** What Chronicle needs of the JVM before it loads. */
public final class ChronicleRuntime {
    private ChronicleRuntime() {}

    /** Checks the JVM's flags, and turns off Chronicle's banner, reporting, timing notes and disk monitor. */
    public static void prepare() {
        Module base = Object.class.getModule();
        Module chronicle = ChronicleQueue.class.getModule();
        if (!base.isExported("sun.nio.ch", chronicle) || !base.isOpen("java.lang.reflect", chronicle)) {
            throw new JournalException(
                    "the journal needs these JVM flags: " + String.join(" ", JournalAccess.JVM_FLAGS));
        }
        System.getProperties().putIfAbsent("chronicle.analytics.disable", "true");
        System.getProperties().putIfAbsent("chronicle.announcer.disable", "true");
        System.getProperties().putIfAbsent("disable.perf.info", "true");
        System.getProperties().putIfAbsent("chronicle.disk.monitor.disable", "true");
    }
}
