package io.turnout.stress.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.spi.EventView;
import io.turnout.journal.JournalException;
import io.turnout.journal.JournalReader;
import io.turnout.journal.Replay;
import io.turnout.testsupport.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Reading ends, and fails only with the journal's own exception, even when wrong bytes carry right checksums. When they
 * do not, a replay gives the original events up to where it fails.
 */
class JournalReadingFuzzTest extends JournalTarget {
    private static final List<UnaryOperator<Replay>> SELECTIONS = List.of(
            replay -> replay.patterns("a.1"),
            replay -> replay.from(8),
            replay -> replay.from(Instant.EPOCH).to(3));

    private final List<String> recorded = new ArrayList<>();

    @BeforeAll
    void readOriginal() throws IOException {
        try (Scratch scratch = Scratch.create()) {
            original.write(scratch.path());
            assertThat(succeeds(scratch.path(), reader -> play(reader.replay(), recorded)))
                    .isTrue();
        }
        assertThat(recorded).hasSizeGreaterThanOrEqualTo(12);
    }

    @Test
    void noByteOfATableLeadsOutsideItsBatch() throws Exception {
        int refused = 0;
        for (JournalPart part : original.parts()) {
            for (int offset = 0; part.kind() == JournalPart.Kind.TABLE && offset < part.length(); offset++) {
                refused += check(original.changed(part, offset, (byte) 0x82)) ? 0 : 1;
            }
        }
        assertThat(refused).isGreaterThan(recorded.size());
    }

    @Override
    protected int quickRuns() {
        return 300;
    }

    @Override
    JournalImage change(Choices choices) {
        return original.changed(choices, part -> true, !choices.oneIn(8));
    }

    @Override
    boolean checkJournal(Path directory, JournalImage changed) {
        succeeds(directory, reader -> {
            reader.verify((done, total) -> {});
            reader.info();
            for (UnaryOperator<Replay> selection : SELECTIONS) {
                play(selection.apply(reader.replay()), new ArrayList<>());
            }
        });
        List<String> events = new ArrayList<>();
        boolean whole = succeeds(directory, reader -> play(reader.replay(), events));
        if (!changed.resealed()) {
            assertThat(events).isEqualTo(whole ? recorded : recorded.subList(0, events.size()));
        }
        return whole;
    }

    private static boolean succeeds(Path directory, Consumer<JournalReader> reading) {
        try (JournalReader reader = JournalReader.open(directory)) {
            reading.accept(reader);
            return true;
        } catch (JournalException refusal) {
            return false;
        }
    }

    private static void play(Replay replay, List<String> events) {
        HexFormat hex = HexFormat.of();
        replay.run(event -> events.add(String.join(
                " ",
                event.sequence() + " " + event.timeNanos(),
                event.exchange(),
                event.key().toString(),
                hex.formatHex(((EventView) event).encodedProperties().toArray()),
                hex.formatHex(event.body().toArray()))));
    }
}
