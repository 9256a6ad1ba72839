package io.turnout.server.cli;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.util.logging.LogManager;

/** Sets up the JVM as flags would, so that {@code java -jar} needs none. Flags that the user does give win. */
final class JvmSetup {
    private static final int FIRST_TO_WARN_OF_UNSAFE = 24;

    private JvmSetup() {}

    static void prepare() throws IOException {
        // Leak detection makes garbage for the buffers that it samples.
        System.getProperties().putIfAbsent("io.netty.leakDetection.level", "disabled");
        // Each of these loads classes that no command uses, which is a tenth of the time to start.
        System.getProperties().putIfAbsent("io.netty.jfr.enabled", "false");
        System.getProperties().putIfAbsent("io.netty.allocator.type", "pooled");
        System.getProperties().putIfAbsent("picocli.converters.excludes", "java.sql.*,java.time.*");
        System.getProperties().putIfAbsent("picocli.disable.closures", "true");
        if (System.getProperty("java.util.logging.config.file") == null) {
            try (InputStream configuration = JvmSetup.class.getResourceAsStream("logging.properties")) {
                LogManager.getLogManager().readConfiguration(configuration);
            }
        }
        OutOfMemoryHalt.install();
        if (Runtime.version().feature() >= FIRST_TO_WARN_OF_UNSAFE) {
            allowUnsafe();
        }
    }

    /** Chronicle needs {@code Unsafe}, and no manifest entry stands for {@code --sun-misc-unsafe-memory-access}. */
    private static void allowUnsafe() {
        System.getProperties()
                .putIfAbsent("sun.misc.unsafe.memory.access", "allow"); // Netty asks; the JDK has already looked
        try {
            Field warned = Class.forName("sun.misc.Unsafe").getDeclaredField("memoryAccessWarned");
            warned.setAccessible(true);
            warned.setBoolean(null, true);
        } catch (ReflectiveOperationException e) {
            System.getLogger(JvmSetup.class.getName()).log(System.Logger.Level.DEBUG, "the JVM will warn of Unsafe", e);
        }
    }
}
