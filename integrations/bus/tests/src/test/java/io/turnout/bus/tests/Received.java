package io.turnout.bus.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Collects what a handler is given, for a test to await. */
final class Received<T> {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private final BlockingQueue<T> items = new LinkedBlockingQueue<>();

    void add(T item) {
        items.add(item);
    }

    T next() throws InterruptedException {
        T item = items.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(item).as("the next item").isNotNull();
        return item;
    }

    List<T> next(int count) throws InterruptedException {
        List<T> taken = new ArrayList<>();
        while (taken.size() < count) {
            taken.add(next());
        }
        return taken;
    }

    boolean isEmpty() {
        return items.isEmpty();
    }

    static void eventually(Callable<Boolean> condition) {
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(10)).until(condition);
    }
}
