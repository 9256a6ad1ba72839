package io.turnout.transport.stomp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.turnout.engine.EventHandler;
import io.turnout.engine.Publisher;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.journal.Journal;
import io.turnout.journal.JournalException;
import io.turnout.journal.Replay;
import io.turnout.transport.common.WireServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClosingOrderTest extends ServerFixture {
    private static final int ORDERS = 500;

    @TempDir
    Path directory;

    private Journal journal;

    @Override
    void configure(WireServer.Builder builder) {
        journal = Journal.attach(engine, directory);
        super.configure(builder.journal(journal));
    }

    @ParameterizedTest
    @ValueSource(strings = {"server", "journal", "engine"})
    void whatHandlersPublishReachesItsDurableQueue(String closedFirst) throws IOException {
        assertEachFillIsStored(closedFirst, handler -> engine.subscribe("order", handler));
    }

    @ParameterizedTest
    @ValueSource(strings = {"server", "journal", "engine"})
    void whatHandlersPublishForAClientsLastMessagesDoesToo(String closedFirst) throws Exception {
        client().subscribe("1", "fills").call("DISCONNECT");
        Publisher fills = engine.publisher(engine.exchange(""));
        PropertiesBuilder persistent = new PropertiesBuilder().persistent(true);
        AtomicInteger handled = new AtomicInteger();
        engine.subscribe("order", order -> {
            LockSupport.parkNanos(1_000_000);
            fills.draft("fills").properties(persistent).publish(order.body());
            handled.incrementAndGet();
        });
        Peer trader = client();
        AtomicInteger confirmed = new AtomicInteger();
        Thread trading = new Thread(() -> {
            var unused = catchThrowable(() -> {
                while (confirmed.get() < 5000) {
                    trader.send("/topic/order", "a");
                    confirmed.incrementAndGet();
                }
            });
        });
        trading.start();
        while (confirmed.get() < 200) {
            LockSupport.parkNanos(100_000);
        }

        close(closedFirst);
        trading.join();
        assertThat(storedAfterARestart()).isEqualTo(handled.get()).isGreaterThanOrEqualTo(confirmed.get());
    }

    @ParameterizedTest
    @ValueSource(strings = {"server", "journal", "engine"})
    void whatAFollowerPublishesDoesToo(String closedFirst) throws IOException {
        Replay orders = journal.replay().from(journal.cursor("orders")).patterns("order");
        assertEachFillIsStored(closedFirst, orders.follow()::start);
    }

    @Test
    void anEventForTheQueueOfAClosedServerIsNotSaidToBeSafe() throws Exception {
        client().subscribe("1", "fills").call("DISCONNECT");
        server.close();
        Publisher publisher = engine.publisher(engine.exchange(""));
        journal.awaitSynced(publisher.publish("no such queue", new byte[1]));
        long missed = publisher.publish("fills", new byte[1]);
        assertThatThrownBy(() -> journal.awaitSynced(missed))
                .isInstanceOf(JournalException.class)
                .hasMessageContaining("server was not running");

        server = WireServer.builder(engine).journal(journal).start();
        journal.awaitSynced(publisher.publish("fills", new byte[1]));
        assertThat(engine.exchange("").explain("fills")).hasSize(1);
    }

    private void assertEachFillIsStored(String closedFirst, Consumer<EventHandler> attach) throws IOException {
        client().subscribe("1", "fills").call("DISCONNECT");
        Publisher fills = engine.publisher(engine.exchange(""));
        PropertiesBuilder persistent = new PropertiesBuilder().persistent(true);
        attach.accept(order -> {
            LockSupport.parkNanos(200_000);
            fills.draft("fills").properties(persistent).publish(order.body());
        });
        for (int order = 0; order < ORDERS; order++) {
            engine.publisher().publish("order", new byte[1]);
        }

        close(closedFirst);
        assertThat(storedAfterARestart()).isEqualTo(ORDERS);
    }

    private void close(String what) {
        switch (what) {
            case "server" -> server.close();
            case "journal" -> journal.close();
            default -> engine.close();
        }
    }

    private long storedAfterARestart() throws IOException {
        stopServer();
        startServer();
        return server.loop().call(broker -> broker.administration().totals().ready());
    }
}
