package io.turnout.benchmarks;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;

/** Counts the bytes that all threads but its caller allocate, so that the measuring is not itself measured. */
public final class Allocations {
    private final Map<Long, Long> byThread = new HashMap<>();

    /** Returns the bytes so far. A thread that has ended counts as it was last seen. */
    public long ofOtherThreads() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (long id : threads.getAllThreadIds()) {
            if (id != Thread.currentThread().getId()) {
                byThread.merge(id, Math.max(0, threads.getThreadAllocatedBytes(id)), Math::max);
            }
        }
        return byThread.values().stream().mapToLong(Long::longValue).sum();
    }
}
