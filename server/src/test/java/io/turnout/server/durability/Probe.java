package io.turnout.server.durability;

import io.turnout.server.TurnoutServer;
import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A Java agent for a server that is to be killed. It notes what each sync puts on disk, and can stop a thread for good
 * just before a chosen change to the files, so that the kill lands there.
 */
public final class Probe {
    static final String TRAPPED = "ready to be killed";
    static final int HALTED = 77;

    private static final AtomicInteger STEPS_LEFT = new AtomicInteger();
    private static SyncedCopy synced;
    private static @Nullable Phase phase;

    private Probe() {}

    /** Returns the JVM flags that load this, and have it stop at that step of the phase; with none, die at that step of any. */
    static List<String> flags(Path scratch, SyncedCopy copy, @Nullable Phase phase, int step) throws IOException {
        return List.of(
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "--add-opens=java.base/java.io=ALL-UNNAMED",
                Rewriter.flag(scratch, Probe.class, "%s,%d,%s".formatted(phase, step, copy.directory())));
    }

    public static void premain(String options, Instrumentation instrumentation) {
        String[] words = options.split(",", 3);
        phase = words[0].equals("null") ? null : Phase.valueOf(words[0]);
        STEPS_LEFT.set(Integer.parseInt(words[1]));
        synced = new SyncedCopy(Path.of(words[2]));
        instrumentation.addTransformer(new Rewriter(FileCalls::new));
    }

    /** Runs once the server listens. */
    public static void onStarted(TurnoutServer server) {
        InProcessPublisher.start(server);
    }

    /** Runs before each change to a file, and each record of the broker's. */
    public static void step() {
        if (phase == null) {
            if (STEPS_LEFT.decrementAndGet() == 0) {
                Runtime.getRuntime().halt(HALTED);
            }
        } else if (phase != Phase.LOAD && Phase.ofThisThread() == phase && STEPS_LEFT.decrementAndGet() == 0) {
            System.out.println(TRAPPED);
            while (true) {
                LockSupport.park();
            }
        }
    }

    /** Stands in for {@link FileChannel#force}. */
    public static void force(FileChannel channel, boolean metadata) throws Exception {
        synced.around(Path.of((String) field(channel, "path")), () -> channel.force(metadata));
    }

    /** Stands in for {@link FileDescriptor#sync}. */
    public static void sync(FileDescriptor descriptor) throws Exception {
        synced.around(Path.of((String) field(field(descriptor, "parent"), "path")), descriptor::sync);
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
