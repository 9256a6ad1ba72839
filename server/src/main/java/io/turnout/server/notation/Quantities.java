package io.turnout.server.notation;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes and lengths of time as people write them: a number and a unit. */
public final class Quantities {
    private static final Pattern QUANTITY = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?)\\h*([a-z]*)");
    private static final List<String> BINARY_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB");
    private static final Map<String, Long> BYTES = Map.of(
            "b",
            1L,
            "kib",
            1L << 10,
            "mib",
            1L << 20,
            "gib",
            1L << 30,
            "tib",
            1L << 40,
            "kb",
            1_000L,
            "mb",
            1_000_000L,
            "gb",
            1_000_000_000L,
            "tb",
            1_000_000_000_000L);
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    private Quantities() {}

    /** Returns the bytes in a size such as {@code 512 MiB} or {@code 1.5GB}. */
    public static long bytes(String text) {
        return parse(text, BYTES, "a size such as \"512 MiB\" (B, KiB, MiB, GiB, TiB, or kB to TB)");
    }

    /** Reads a length of time such as {@code 10m}. */
    public static Duration duration(String text) {
        return Duration.ofMillis(parse(text, MILLIS, "a length of time such as \"10m\" (ms, s, m, h or d)"));
    }

    /** Writes a size in its largest binary unit, to one decimal place. */
    public static String formatBytes(long bytes) {
        int unit = Math.min(BINARY_UNITS.size() - 1, (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
        return String.format(Locale.ROOT, "%.1f %s", bytes / (double) (1L << (10 * unit)), BINARY_UNITS.get(unit))
                .replace(".0 ", " ");
    }

    /** Writes a length of time in the largest unit that divides it. */
    public static String format(Duration duration) {
        long millis = duration.toMillis();
        var unit = MILLIS.entrySet().stream()
                .filter(entry -> millis % entry.getValue() == 0)
                .max(Map.Entry.comparingByValue())
                .orElseThrow();
        return millis / unit.getValue() + unit.getKey();
    }

    private static long parse(String text, Map<String, Long> units, String expected) {
        Matcher quantity = QUANTITY.matcher(text.strip().toLowerCase(Locale.ROOT));
        Long unit = quantity.matches() ? units.get(quantity.group(2)) : null;
        if (unit == null) {
            throw new IllegalArgumentException("\"" + text + "\" is not " + expected);
        }
        BigDecimal value = new BigDecimal(quantity.group(1)).multiply(BigDecimal.valueOf(unit));
        if (value.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
            throw new IllegalArgumentException("\"" + text + "\" is too large");
        }
        return value.longValue();
    }
}
