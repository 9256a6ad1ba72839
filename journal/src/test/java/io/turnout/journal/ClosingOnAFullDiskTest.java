package io.turnout.journal;

import static io.turnout.journal.Samples.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.engine.Engine;
import io.turnout.engine.EventHandler;
import io.turnout.engine.Subscription;
import io.turnout.engine.SubscriptionBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Neither a journal's close nor a subscription's waits for a full or failed disk. */
class ClosingOnAFullDiskTest {
    private static final byte[] EMPTY = {};

    private final Engine engine = Engine.builder().ringSize(64).start();
    private final AtomicInteger handled = new AtomicInteger();
    private Journal journal;

    @BeforeEach
    void attach(@TempDir Path directory) {
        journal = Journal.builder(directory).syncInterval(Duration.ofDays(1)).attach(engine);
    }

    @AfterEach
    void closeEngine() {
        engine.close(Duration.ZERO);
    }

    @Test
    void theJournalClosesWhileAHandlerAwaitsASync() {
        fillDisk();
        engine.subscribe("order", awaitingSync());
        long last = publish("order", 10);

        assertReturns(journal::close);

        assertThat(handled).hasValue(10);
        assertThat(journal.syncedSequence()).isEqualTo(last);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSubscriptionClosesWhileItsHandlerAwaitsASync(boolean isolated) {
        fillDisk();
        Subscription subscription = subscription("order", isolated).start(awaitingSync());
        publish("order", 10);

        assertReturns(subscription::close);

        journal.setMinFreeBytes(16 * Samples.MIB);
        engine.drain();
        assertThat(handled).hasValue(10);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSubscriptionClosesWhileItsEventsWaitForTheRing(boolean isolated) throws InterruptedException {
        fillDisk();
        Subscription subscription = spillFills(isolated);

        assertReturns(subscription::close);

        assertThat(handled).hasValueBetween(1, 64);
        journal.setMinFreeBytes(16 * Samples.MIB);
        assertOnlyEarlierFillsArrive(subscription);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSubscriptionClosesWhileAFailedJournalHoldsTheRing(boolean isolated) throws InterruptedException {
        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("turnout-journal-sync"))
                .forEach(Thread::interrupt); // which closes the file under its next sync
        assertThatThrownBy(() -> journal.awaitSynced(publish("first", 1))).isInstanceOf(JournalException.class);
        Subscription subscription = spillFills(isolated);

        assertReturns(subscription::close);

        assertThatThrownBy(journal::close).hasMessageContaining("on disk only up to");
        assertOnlyEarlierFillsArrive(subscription);
    }

    /** Returns once the recorder has noticed, which may take one more event. */
    private void fillDisk() {
        journal.setMinFreeBytes(Long.MAX_VALUE);
        await(() -> !isSyncedSoon(publish("probe", 1)));
    }

    private boolean isSyncedSoon(long sequence) {
        try {
            return journal.awaitSynced(sequence, Duration.ofMillis(50));
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private EventHandler awaitingSync() {
        return event -> {
            journal.awaitSynced(event.sequence());
            handled.incrementAndGet();
        };
    }

    private Subscription spillFills(boolean isolated) throws InterruptedException {
        Subscription subscription = subscription("fill", isolated).start(fill -> handled.incrementAndGet());
        CountDownLatch published = new CountDownLatch(1);
        engine.subscribe("order", order -> {
            publish("fill", 500);
            published.countDown();
        });
        publish("order", 1);
        published.await();
        return subscription;
    }

    private void assertOnlyEarlierFillsArrive(Subscription subscription) {
        publish("fill", 1);
        engine.drain();
        assertThat(handled).hasValue(500);
        assertThat(subscription.dropped()).isZero();
    }

    private SubscriptionBuilder subscription(String pattern, boolean isolated) {
        return isolated ? engine.subscription(pattern).isolated() : engine.subscription(pattern);
    }

    private long publish(String key, int count) {
        long last = -1;
        for (int i = 0; i < count; i++) {
            last = engine.publisher().publish(key, EMPTY);
        }
        return last;
    }

    private static void assertReturns(Runnable close) {
        assertThat(CompletableFuture.runAsync(close, run -> new Thread(run).start()))
                .succeedsWithin(Duration.ofSeconds(60));
    }
}
