package io.turnout.engine.internal.dispatch;

import java.lang.System.Logger.Level;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Notices, for one thread that waits for handlers, that one of them waits for a lock which this thread holds. */
public final class LockWatch {
    private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** Ends a search that has run into a deadlock among other threads. */
    private static final int LONGEST_CHAIN = 8;

    private final BooleanSupplier check;
    private long checkedAtNanos = System.nanoTime();
    private boolean found;

    LockWatch(BooleanSupplier check) {
        this.check = check;
    }

    /** Looks once a second, and logs what it finds. */
    public boolean isDeadlocked() {
        if (!found && System.nanoTime() - checkedAtNanos >= INTERVAL_NANOS) {
            checkedAtNanos = System.nanoTime();
            found = check.getAsBoolean();
            if (found) {
                Log.write(
                        Level.WARNING,
                        "thread '" + Thread.currentThread().getName() + "' stops waiting for a handler that needs a"
                                + " lock which it holds; the handler is given its events afterwards",
                        null);
            }
        }
        return found;
    }

    /** The JDK tells this of platform threads only, and only in a runtime that has java.management. */
    static boolean waitsForCallersLock(Thread thread) {
        if (ModuleLayer.boot().findModule("java.management").isEmpty()) {
            return false;
        }
        long id = thread.getId();
        for (int i = 0; i < LONGEST_CHAIN && id > 0; i++) {
            ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(id);
            id = info == null ? -1 : info.getLockOwnerId();
            if (id == Thread.currentThread().getId()) {
                return true;
            }
        }
        return false;
    }
}
