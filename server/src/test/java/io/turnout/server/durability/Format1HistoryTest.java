package io.turnout.server.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Engine;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.spi.EventView;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.TableName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Events of format 1 have no exchange id, and still belong to one exchange alone. */
class Format1HistoryTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void theApplicationInheritsNoneOfThemFromAnExchangeThatHasEnded(Format1Directory fixture) throws IOException {
        Format1Directory.serve(fixture.unpack(directory)).close();
        try (Engine engine = Engine.start()) {
            JournalAccess journal = JournalAccess.of(Journal.attach(engine, directory));
            Exchange orders = engine.declareExchange("orders", ExchangeType.TOPIC);
            assertThat(bodies(journal, "transient", event -> true)).isNotEmpty();
            assertThat(history(journal, engine.declareExchange("transient", ExchangeType.FANOUT)))
                    .isEmpty();
            assertThat(bodies(journal, "orders", event -> true)).hasSizeGreaterThan(2);
            assertThat(history(journal, orders)).containsExactly("o1", "o2");
            orders.delete();
        }
        try (Engine engine = Engine.start()) {
            JournalAccess journal = JournalAccess.of(Journal.attach(engine, directory));
            assertThat(history(journal, engine.declareExchange("orders", ExchangeType.TOPIC)))
                    .isEmpty();

            Exchange clients = engine.declareExchange("a client's", ExchangeType.TOPIC);
            journal.exchangeHistories().begin(clients);
            clients.delete();
            assertThat(journal.table(TableName.EXCHANGES).read()).doesNotContainKey("1:/a client's");
        }
    }

    private static List<String> history(JournalAccess journal, Exchange exchange) {
        return bodies(journal, exchange.name(), journal.exchangeHistories().of(exchange));
    }

    private static List<String> bodies(JournalAccess journal, String exchange, Predicate<EventView> wanted) {
        List<String> bodies = new ArrayList<>();
        try (EventCursor cursor = journal.openEventCursor()) {
            for (EventView event; (event = cursor.next()) != null; ) {
                if (event.exchange().equals(exchange) && wanted.test(event)) {
                    bodies.add(event.body().toString());
                }
            }
        }
        return bodies;
    }
}
