package io.turnout.journal.internal.chronicle;

import io.turnout.journal.JournalException;
import io.turnout.journal.spi.JournalAccess;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import net.openhft.chronicle.core.io.IOTools;
import net.openhft.chronicle.queue.ChronicleQueue;

/** What Chronicle needs of the JVM before it loads, and what it can do there in turn. */
public final class ChronicleRuntime {
    private ChronicleRuntime() {}

    /** Checks the JVM's flags, and turns off Chronicle's settings file, banner, reporting, timing notes and disk monitor. */
    public static void prepare() {
        Module base = Object.class.getModule();
        Module chronicle = ChronicleQueue.class.getModule();
        if (!base.isExported("sun.nio.ch", chronicle) || !base.isOpen("java.lang.reflect", chronicle)) {
            throw new JournalException(
                    "the journal needs these JVM flags: " + String.join(" ", JournalAccess.JVM_FLAGS));
        }
        checkUnsafe();
        // Chronicle would otherwise copy ./system.properties, or ../system.properties, into the JVM's properties.
        System.getProperties().putIfAbsent("system.properties", JournalAccess.NO_CHRONICLE_SETTINGS);
        System.getProperties().putIfAbsent("chronicle.analytics.disable", "true");
        System.getProperties().putIfAbsent("chronicle.announcer.disable", "true");
        System.getProperties().putIfAbsent("disable.perf.info", "true");
        System.getProperties().putIfAbsent("chronicle.disk.monitor.disable", "true");
    }

    /** Unmaps a file now, which Java 17 would leave to the garbage collector. */
    public static void unmap(ByteBuffer mapping) {
        IOTools.clean(mapping);
    }

    /** Tries it, since no property tells whether this JVM denies it by default. */
    private static void checkUnsafe() {
        try {
            Class<?> unsafe = Class.forName("sun.misc.Unsafe");
            Field instance = unsafe.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            unsafe.getMethod("arrayBaseOffset", Class.class).invoke(instance.get(null), byte[].class);
        } catch (ReflectiveOperationException denied) {
            throw new JournalException("the journal needs this JVM flag: --sun-misc-unsafe-memory-access=allow");
        }
    }
}
