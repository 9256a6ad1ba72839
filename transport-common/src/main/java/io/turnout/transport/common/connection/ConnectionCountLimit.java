package io.turnout.transport.common.connection;

import static io.turnout.transport.common.internal.Logging.LOG;
import static java.lang.System.Logger.Level.WARNING;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;

/** Limits the number of sockets, so that the journal can still open its files. The loop owns it. */
public final class ConnectionCountLimit {
    private static final int MOST_BY_DEFAULT = 100_000;
    private static final int RESERVED_DESCRIPTORS = 1024;
    private static final long WARNING_GAP_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** Asking the system loads many classes, which a server with fewer sockets than this is spared. */
    private static final int FEW = 32;

    private int limit;
    private long warnedAtNanos = System.nanoTime() - WARNING_GAP_NANOS;

    ConnectionCountLimit(int maxConnections) {
        limit = maxConnections;
    }

    public static int defaultLimit(long descriptors) {
        return (int) Math.min(MOST_BY_DEFAULT, descriptors - Math.min(RESERVED_DESCRIPTORS, descriptors / 2));
    }

    boolean admitsAnother(int open) {
        if (limit == 0 && open >= FEW) {
            limit = ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
                            && system.getMaxFileDescriptorCount() > 0
                    ? defaultLimit(system.getMaxFileDescriptorCount())
                    : MOST_BY_DEFAULT;
        }
        if (limit == 0 || open < limit) {
            return true;
        }
        if (System.nanoTime() - warnedAtNanos >= WARNING_GAP_NANOS) {
            warnedAtNanos = System.nanoTime();
            LOG.log(WARNING, "refusing new connections: the limit of {0} is reached", limit);
        }
        return false;
    }
}
