package io.turnout.broker.internal.model;

import io.turnout.broker.spi.BrokerException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the optional arguments of a declaration, and refuses a value of the wrong type or size by name. */
public final class Arguments {
    private static final Pattern AGE = Pattern.compile("(\\d{1,10})([YMDhms])");

    private final Map<String, ?> values;
    private final String subject;

    public Arguments(Map<String, ?> values, String subject) {
        this.values = values;
        this.subject = subject;
    }

    /** Makes whole numbers of every width compare equal, as they do in RabbitMQ. */
    static @Nullable Object widened(@Nullable Object value) {
        return value instanceof Integer || value instanceof Short || value instanceof Byte
                ? Long.valueOf(((Number) value).longValue())
                : value;
    }

    static boolean same(@Nullable Object one, @Nullable Object other) {
        return Objects.deepEquals(widened(one), widened(other));
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    public @Nullable Object get(String name) {
        return widened(values.get(name));
    }

    public long number(String name, long least, long most, long ifAbsent) {
        long number = typed(name, Long.class, "a whole number", ifAbsent);
        if (has(name) && (number < least || number > most)) {
            throw invalid(name, number + " is not from " + least + " to " + most);
        }
        return number;
    }

    public boolean flag(String name) {
        return typed(name, Boolean.class, "a boolean", false);
    }

    public @Nullable String text(String name) {
        return has(name) ? typed(name, String.class, "a string", "") : null;
    }

    /** Returns a string, or the strings of an array. */
    public List<String> texts(String name) {
        Object value = get(name);
        List<?> all = value instanceof List<?> array ? array : Collections.singletonList(value);
        if (!all.stream().allMatch(String.class::isInstance)) {
            throw invalid(name, "it must be a string or an array of strings");
        }
        return all.stream().map(String::valueOf).toList();
    }

    /** Returns one of the choices, and the first if the argument is absent. */
    String choice(String name, String... choices) {
        String text = typed(name, String.class, "a string", choices[0]);
        if (!List.of(choices).contains(text)) {
            throw invalid(name, "'" + text + "' is not one of " + List.of(choices));
        }
        return text;
    }

    /** Returns the milliseconds in an age such as {@code 7D}. */
    public long age(String name, long ifAbsent) {
        String text = text(name);
        if (text == null) {
            return ifAbsent;
        }
        Matcher age = AGE.matcher(text);
        if (!age.matches()) {
            throw invalid(name, "'" + text + "' is not a number followed by one of Y, M, D, h, m and s");
        }
        Duration unit = switch (age.group(2)) {
            case "Y" -> Duration.ofDays(365);
            case "M" -> Duration.ofDays(30);
            case "D" -> Duration.ofDays(1);
            case "h" -> Duration.ofHours(1);
            case "m" -> Duration.ofMinutes(1);
            default -> Duration.ofSeconds(1);
        };
        return Math.min(unit.toSeconds() * Long.parseLong(age.group(1)), Integer.MAX_VALUE) * 1000;
    }

    /** Refuses the arguments of a feature that this server lacks. */
    public void refuse(String feature, String... names) {
        for (String name : names) {
            if (has(name)) {
                throw invalid(name, "this server lacks " + feature);
            }
        }
    }

    public BrokerException invalid(String name, String why) {
        return new InvalidArgumentException(name, subject, why);
    }

    private <T> T typed(String name, Class<T> type, String wanted, T ifAbsent) {
        if (!has(name)) {
            return ifAbsent;
        }
        Object value = get(name);
        if (!type.isInstance(value)) {
            throw invalid(name, "it must be " + wanted);
        }
        return Objects.requireNonNull(type.cast(value));
    }
}
