package io.turnout.engine.spi;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ChoresTest {
    private static final Duration OFTEN = Duration.ofMillis(1);

    @Test
    void eachTaskKeepsItsOwnPaceAndOneThatThrowsStopsNone() throws Exception {
        AtomicInteger rare = new AtomicInteger();
        CountDownLatch reported = new CountDownLatch(3);
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        Chores chores = new Chores("chores")
                .every(Duration.ofDays(1), () -> {
                    Thread.currentThread().setUncaughtExceptionHandler((self, failure) -> reported.countDown());
                    thread.complete(Thread.currentThread());
                    rare.incrementAndGet();
                })
                .every(OFTEN, () -> {
                    throw new IllegalStateException("on purpose");
                });
        try (chores) {
            chores.start();
            reported.await();
        }

        thread.get().join();
        assertThat(rare).hasValue(1);
    }

    @Test
    void waitingMakesNoGarbage() throws InterruptedException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long[] allocated = new long[60];
        CountDownLatch runs = new CountDownLatch(allocated.length);
        Chores chores = new Chores("chores").every(OFTEN, () -> {
            if (runs.getCount() > 0) {
                allocated[allocated.length - (int) runs.getCount()] = threads.getCurrentThreadAllocatedBytes();
                runs.countDown();
            }
        });
        try (chores) {
            chores.start();
            runs.await();
        }

        assertThat(allocated[59] - allocated[9]).as("bytes in 50 waits").isLessThan(500);
    }
}
