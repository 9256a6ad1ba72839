package io.turnout.journal;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Engine;
import io.turnout.engine.Exchange;
import io.turnout.engine.ExchangeType;
import io.turnout.engine.Publisher;
import io.turnout.engine.spi.EventView;
import io.turnout.journal.spi.EventCursor;
import io.turnout.journal.spi.JournalAccess;
import io.turnout.journal.spi.Table;
import io.turnout.journal.spi.TableName;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExchangeIdTest {
    @TempDir
    Path directory;

    @Test
    void anEventDoesNotCountAsWrittenBeforeItsExchangesId() {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            byte[] body = new byte[300_000]; // fills a batch, which is written without the records
            for (int i = 0; i < 50; i++) {
                Publisher publisher = engine.publisher(engine.declareExchange("x" + i, ExchangeType.FANOUT));
                long first = publisher.publish("", body);
                publisher.publish("", body);
                while (JournalAccess.of(journal).writtenSequence() < first) {
                    Thread.onSpinWait();
                }
                assertThat(Table.read(journal, TableName.EXCHANGES)).containsKey("1:/x" + i);
            }
        }
    }

    @Test
    void exchangesThatShareANameInQuickSuccessionShareNoId() throws InterruptedException {
        try (Engine engine = Engine.start()) {
            Journal journal = Journal.attach(engine, directory);
            Exchange last = engine.declareExchange("x", ExchangeType.FANOUT);
            for (int generation = 0; generation < 5000; generation++) {
                last.delete();
                last = engine.declareExchange("x", ExchangeType.FANOUT);
                engine.publisher(last).publish("g" + generation, new byte[0]);
                if (generation % 100 == 0) {
                    journal.sync();
                }
            }
            journal.sync();
            Predicate<EventView> history =
                    JournalAccess.of(journal).exchangeHistories().of(last);
            Map<Long, String> generationById = new HashMap<>();
            try (EventCursor cursor = JournalAccess.of(journal).openEventCursor()) {
                for (EventView event; (event = cursor.next()) != null; ) {
                    String generation = event.key().toString();
                    assertThat(history.test(event)).isEqualTo(generation.equals("g4999"));
                    if (event.exchangeId() >= 0) {
                        assertThat(generationById.put(event.exchangeId(), generation))
                                .isNull();
                    }
                }
            }
            assertThat(generationById).hasSizeGreaterThan(50);
        }
    }
}
