package io.turnout.testsupport;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.util.ResourceLeakDetector;
import io.netty.util.ResourceLeakDetector.Level;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Netty's leak detector at its strictest, with its reports gathered rather than only logged. */
public final class Leaks {
    private static final BlockingQueue<String> REPORTS = new LinkedBlockingQueue<>();

    static {
        // Every buffer is still tracked. A stack trace for each byte that is read would only lengthen the reports.
        System.setProperty("io.netty.leakDetection.acquireAndReleaseOnly", "true");
    }

    private Leaks() {}

    /** Tracks every buffer from now on, or none, whatever the system properties say. */
    public static void track(boolean everyBuffer) {
        ResourceLeakDetector.setLevel(everyBuffer ? Level.PARANOID : Level.DISABLED);
        ByteBufUtil.setLeakListener((type, records) -> REPORTS.add(records));
    }

    /** Collects garbage, and returns where each buffer that was lost since the last call had been used. */
    public static List<String> collect() throws InterruptedException {
        // References are queued a collection at a time, so the second one's shows that the first one's all are.
        collectGarbage();
        collectGarbage();
        UnpooledByteBufAllocator.DEFAULT.directBuffer(1).release(); // Netty reports when it next tracks a buffer
        List<String> leaks = new ArrayList<>();
        REPORTS.drainTo(leaks);
        return leaks;
    }

    private static void collectGarbage() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Reference<Object> marker = new PhantomReference<>(new Object(), queue);
        try {
            do {
                System.gc();
            } while (queue.remove(1000) == null);
        } finally {
            Reference.reachabilityFence(marker);
        }
    }
}
