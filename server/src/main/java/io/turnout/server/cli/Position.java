package io.turnout.server.cli;

import io.turnout.journal.Replay;
import io.turnout.server.notation.Quantities;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;

/** One end of a replay, as {@code --from} and {@code --to} give it. */
sealed interface Position {
    Replay start(Replay replay);

    Replay end(Replay replay);

    /** Tells whether no event can lie from here to that end. */
    boolean isAfter(Position end);

    /** Reads a sequence, a time with its zone, a whole day in UTC, or an age. */
    static Position parse(String text) {
        try {
            if (text.matches("\\d+")) {
                return new Sequence(Long.parseLong(text));
            }
            if (text.matches("\\d{4}-\\d\\d-\\d\\d")) {
                OffsetDateTime midnight = LocalDate.parse(text).atStartOfDay().atOffset(ZoneOffset.UTC);
                return new Span(
                        midnight.toInstant(), midnight.plusDays(1).minusNanos(1).toInstant());
            }
            Instant time = text.contains(":")
                    ? OffsetDateTime.parse(text.replace(' ', 'T')).toInstant()
                    : Instant.now().minus(Quantities.duration(text));
            return new Span(time, time);
        } catch (DateTimeParseException | IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a sequence (1200), a time with its zone (2001-01-31T09:30:00Z),"
                            + " a day in UTC (2001-01-31) or an age (10m)",
                    e);
        }
    }

    record Sequence(long sequence) implements Position {
        @Override
        public Replay start(Replay replay) {
            return replay.from(sequence);
        }

        @Override
        public Replay end(Replay replay) {
            return replay.to(sequence);
        }

        @Override
        public boolean isAfter(Position end) {
            return end instanceof Sequence other && sequence > other.sequence;
        }
    }

    record Span(Instant first, Instant last) implements Position {
        @Override
        public Replay start(Replay replay) {
            return replay.from(first);
        }

        @Override
        public Replay end(Replay replay) {
            return replay.to(last);
        }

        @Override
        public boolean isAfter(Position end) {
            return end instanceof Span other && first.isAfter(other.last);
        }
    }
}
