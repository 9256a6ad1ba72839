package io.turnout.management.jsonl;

import com.ethlo.time.ITU;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** RFC 3339 times, through a library that is several times faster at them than the JDK. */
final class Times {
    private Times() {}

    static long parseNanos(String text) {
        try {
            return ChronoUnit.NANOS.between(
                    Instant.EPOCH, ITU.parseDateTime(withColonInOffset(text)).toInstant());
        } catch (DateTimeException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new IllegalArgumentException(
                    Values.quote(text) + " is not a date and time with a zone, such as 2001-01-31T09:30:00Z", e);
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException(Values.quote(text) + " is outside the years 1678 to 2261", e);
        }
    }

    /** Writes UTC, with 0, 3, 6 or 9 decimal places. */
    static String format(long epochNanos) {
        OffsetDateTime time = Instant.ofEpochSecond(0, epochNanos).atOffset(ZoneOffset.UTC);
        int nanos = time.getNano();
        return ITU.formatUtc(time, nanos == 0 ? 0 : nanos % 1_000_000 == 0 ? 3 : nanos % 1_000 == 0 ? 6 : 9);
    }

    /** {@code strftime} writes an offset as {@code +0100}. */
    private static String withColonInOffset(String text) {
        int minutes = text.length() - 2;
        boolean bare = text.startsWith("+", minutes - 3) || text.startsWith("-", minutes - 3);
        return bare ? text.substring(0, minutes) + ':' + text.substring(minutes) : text;
    }
}
