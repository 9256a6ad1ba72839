package io.turnout.transport.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Publisher;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.journal.Journal;
import io.turnout.transport.common.WireServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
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
        client().subscribe("1", "fills").call("DISCONNECT");
        Publisher fills = engine.publisher(engine.exchange(""));
        PropertiesBuilder persistent = new PropertiesBuilder().persistent(true);
        engine.subscribe("order", order -> {
            LockSupport.parkNanos(200_000);
            fills.draft("fills").properties(persistent).publish(order.body());
        });
        for (int order = 0; order < ORDERS; order++) {
            engine.publisher().publish("order", new byte[1]);
        }

        switch (closedFirst) {
            case "server" -> server.close();
            case "journal" -> journal.close();
            default -> engine.close();
        }
        stopServer();
        startServer();

        long stored =
                server.loop().call(broker -> broker.administration().totals().ready());
        assertThat(stored).isEqualTo(ORDERS);
    }
}
