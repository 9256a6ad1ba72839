package io.turnout.benchmarks.embedded;

import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** Threads that each do one job whenever asked. The JDK's barriers would add garbage to the count. */
final class Crew implements AutoCloseable {
    interface Job {
        void run() throws Exception;
    }

    private final Thread[] threads;
    private volatile long asked;
    private volatile boolean closed;

    Crew(int size, Job job) {
        threads = new Thread[size];
        Arrays.setAll(threads, number -> new Thread(() -> serve(job)));
        Arrays.stream(threads).forEach(Thread::start);
    }

    /** Returns without waiting for the jobs. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // one thread asks
    void runOnceEach() {
        asked++;
        wake();
    }

    @Override
    public void close() {
        closed = true;
        wake();
    }

    private void wake() {
        for (Thread thread : threads) {
            LockSupport.unpark(thread);
        }
    }

    private void serve(Job job) {
        try {
            for (long done = 0; !closed; LockSupport.park()) {
                for (; done < asked; done++) {
                    job.run();
                }
            }
        } catch (Exception e) {
            throw new IllegalStateException("a publisher failed", e);
        }
    }
}
