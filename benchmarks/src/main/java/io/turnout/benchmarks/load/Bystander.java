package io.turnout.benchmarks.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/** A light AMQP client that sends itself one message at a time while another client works, and notes its longest wait. */
public final class Bystander implements AutoCloseable {
    private static final Load LOAD = Load.PLAIN.withSize(0).withWindow(1);

    /** Leaves the cores to the broker and the other client. */
    private static final long PAUSE_NANOS = MILLISECONDS.toNanos(1);

    private static final int WARM_UP_MESSAGES = 2000;

    private final Pump pump = new Pump();
    private final Link link;
    private final byte[] message;
    private volatile boolean stopped;

    /** What the other client does. */
    public interface Work {
        void run() throws IOException;
    }

    /** Connects, and subscribes to a queue of its own. */
    public Bystander(Address address) throws IOException {
        try {
            link = address.connect(pump, LOAD);
            link.inbox = new Inbox(pump, LOAD, 1);
            link.call(AmqpFrames.declareQueue(link.name, false, Map.of()));
            link.call(AmqpFrames.consume(link.name, "0", true));
            message = AmqpFrames.publish("", link.name, new Bytes().u16(0), new Bytes(), AmqpFrames.MAX_FRAME)
                    .toArray();
            for (int i = 0; i < WARM_UP_MESSAGES; i++) {
                passOne();
            }
        } catch (IOException | RuntimeException e) {
            pump.close();
            throw e;
        }
    }

    /** Runs the work on this thread, and returns the longest that a message took meanwhile, in nanoseconds. */
    public long longestWaitBeside(Work work) throws IOException, InterruptedException {
        stopped = false;
        FutureTask<Long> longest = new FutureTask<>(() -> {
            long nanos = 0;
            do {
                nanos = Math.max(nanos, passOne());
                LockSupport.parkNanos(PAUSE_NANOS);
            } while (!stopped);
            return nanos;
        });
        new Thread(longest, "bystander").start();
        try {
            work.run();
        } finally {
            stopped = true;
        }
        try {
            return longest.get();
        } catch (ExecutionException e) {
            throw new IOException("the bystander failed", e.getCause());
        }
    }

    @Override
    public void close() throws IOException {
        pump.close();
    }

    private long passOne() throws IOException {
        long start = System.nanoTime();
        link.send(message);
        pump.published++;
        pump.await(() -> link.inbox.received() == pump.published);
        return System.nanoTime() - start;
    }
}
