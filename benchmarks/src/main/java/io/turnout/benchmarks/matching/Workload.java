package io.turnout.benchmarks.matching;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.List;

/**
 * Keys of 35 bytes, such as {@code plant.line07.dev012345.temp.changed}, and bindings made from them: 60% exact, 30%
 * with {@code *} and 10% with a final {@code #}, the only place where every peer has it. Binding n matches key n, and a
 * few are broad, so that keys which no binding names still walk the wildcards.
 */
public final class Workload {
    public static final int KEY_BYTES = 35;
    public static final int MOST_KEYS = 1_000_000;

    private static final String[] SENSORS = {"temp", "volt", "flow", "door", "load", "spin", "tilt"};
    private static final String[] ACTIONS = {"changed", "alarmed", "cleared", "started", "stopped"};
    private static final int BROAD_BELOW = 50;

    private Workload() {}

    public static String key(int number) {
        return String.join(".", words(number));
    }

    /** Returns the first keys, end to end. */
    static byte[] keyBytes(int count) {
        StringBuilder all = new StringBuilder(count * KEY_BYTES);
        for (int number = 0; number < count; number++) {
            all.append(key(number));
        }
        return all.toString().getBytes(US_ASCII);
    }

    public static List<String> patterns(int count) {
        List<String> patterns = new ArrayList<>(count);
        for (int number = 0; number < count; number++) {
            patterns.add(pattern(number));
        }
        return patterns;
    }

    static String pattern(int number) {
        String[] words = words(number);
        switch (number % 10) {
            case 6 -> words[1] = "*";
            case 7 -> words[4] = "*";
            case 8 -> {
                words[3] = "*";
                words[number < BROAD_BELOW ? 2 : 4] = "*";
            }
            case 9 -> {
                return String.join(".", List.of(words).subList(0, number < BROAD_BELOW ? 2 : 3)) + ".#";
            }
            default -> {}
        }
        return String.join(".", words);
    }

    private static String[] words(int number) {
        // The multiplier shares no factor with a million, so devices are scattered and none repeats.
        int device = (int) (number * 738_917L % MOST_KEYS);
        return new String[] {
            "plant",
            "line" + digits(device % 47, 100),
            "dev" + digits(device, MOST_KEYS),
            SENSORS[device % SENSORS.length],
            ACTIONS[device / 7 % ACTIONS.length]
        };
    }

    private static String digits(int value, int limit) {
        return Integer.toString(limit + value).substring(1);
    }
}
