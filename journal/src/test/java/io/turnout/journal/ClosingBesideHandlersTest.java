package io.turnout.journal;

import static io.turnout.journal.Samples.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Engine;
import io.turnout.engine.EventHandler;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Closing keeps what followers publish, and ends beside handlers that never would. */
class ClosingBesideHandlersTest {
    private static final byte[] EMPTY = {};
    private static final int ORDERS = 200;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void recordsWhatFollowersAndSubscribersPublishInTurn(boolean journalFirst) {
        Playback playback;
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            playback = orders(journal).follow().start(forward(engine, "fill"));
            engine.subscribe("fill", forward(engine, "invoice"));
            journal.replay().patterns("invoice").follow().start(forward(engine, "payment"));
            publishOrders(engine);
            if (journalFirst) {
                journal.close();
            }
        }
        assertThat(recorded("payment")).isEqualTo(ORDERS);
        assertThat(playback.completion()).isCompletedWithValue((long) ORDERS);
        assertThat(ordersAfterCursor()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCursorPassesOnlyOrdersWhoseFillsAreRecorded(boolean follow) throws InterruptedException {
        AtomicBoolean closed = new AtomicBoolean();
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            publishOrders(engine);
            (follow ? orders(journal).follow() : orders(journal)).start(forward(engine, "fill"));
            Thread other = new Thread(() -> {
                while (!closed.get()) {
                    engine.publisher().publish("order", EMPTY);
                    LockSupport.parkNanos(500_000);
                }
            });
            other.start();
            journal.close();
            closed.set(true);
            other.join();
        }
        assertThat(recorded("fill")).isGreaterThanOrEqualTo(ORDERS).isEqualTo(recorded("order") - ordersAfterCursor());
    }

    @Test
    void anEndlessChainDoesNotHoldItUp() {
        AtomicInteger ticks = new AtomicInteger();
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            engine.subscribe("tick", forward(engine, "tick"));
            engine.subscribe("tick", tick -> ticks.incrementAndGet());
            engine.publisher().publish("tick", EMPTY);
            journal.close();
            await(() -> journal.missed() > 0);
        }
        assertThat(ticks).hasValueGreaterThan(64);
    }

    @Test
    void closedUnderALockThatAHandlerNeedsItLosesNothing() {
        Object lock = new Object();
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            engine.subscribe("order", order -> {
                synchronized (lock) {
                    engine.publisher().publish("fill", EMPTY);
                }
            });
            synchronized (lock) {
                publishOrders(engine);
                journal.close();
                journal.close();
            }
        }
        assertThat(recorded("fill")).isEqualTo(ORDERS);
    }

    private static Replay orders(Journal journal) {
        return journal.replay().from(journal.cursor("orders")).patterns("order");
    }

    private static EventHandler forward(Engine engine, String key) {
        return event -> {
            Thread.sleep(1);
            engine.publisher().publish(key, EMPTY);
        };
    }

    private static void publishOrders(Engine engine) {
        for (int i = 0; i < ORDERS; i++) {
            engine.publisher().publish("order", EMPTY);
        }
    }

    private long ordersAfterCursor() {
        try (Engine engine = Engine.start()) {
            return orders(Journal.attach(engine, directory)).run(order -> {});
        }
    }

    private long recorded(String key) {
        try (JournalReader reader = JournalReader.open(directory)) {
            return reader.replay().patterns(key).run(event -> {});
        }
    }
}
