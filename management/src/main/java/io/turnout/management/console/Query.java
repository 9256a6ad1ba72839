package io.turnout.management.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.management.http.HttpError;
import io.turnout.management.http.Request;
import io.turnout.management.http.Visibility;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;

/** Reads a request's parameters, and refuses a bad one by name. */
record Query(Request request) {
    private static final int NAME_BYTES = 255;
    /** Past this, milliseconds no longer fit in a long as nanoseconds. */
    private static final long LARGEST_TIME = Long.MAX_VALUE / 1_000_000;

    boolean has(String name) {
        return request.query(name) != null;
    }

    String text(String name) {
        String value = request.query(name);
        if (value == null) {
            throw new HttpError(400, "'" + name + "' is missing");
        }
        return value;
    }

    /** Reads a key, a pattern or the name of an exchange. */
    String name(String name) {
        String value = text(name);
        if (value.getBytes(UTF_8).length > NAME_BYTES) {
            throw new HttpError(400, "the " + name + " is longer than the limit of " + NAME_BYTES + " bytes");
        }
        return value;
    }

    /** Returns where a range begins, in milliseconds since 1970. */
    long from() {
        return number("from", 0, LARGEST_TIME);
    }

    /** Returns the first millisecond after a range. */
    long until() {
        return number("until", LARGEST_TIME, LARGEST_TIME);
    }

    long number(String name, long ifAbsent, long largest) {
        if (!has(name)) {
            return ifAbsent;
        }
        String value = text(name);
        if (!value.matches("[0-9]{1,18}") || Long.parseLong(value) > largest) {
            throw new HttpError(400, "'" + name + "' must be a whole number from 0 to " + largest);
        }
        return Long.parseLong(value);
    }

    /** Returns the virtual host, if the user may list what is in it. */
    String visibleHost() {
        String host = text("vhost");
        if (!Visibility.of(request.user()).sees(host)) {
            throw new HttpError(
                    403,
                    "access to vhost '" + host + "' refused for user '"
                            + request.user().name() + "'");
        }
        return host;
    }

    /** Returns a test for the names that contain the filter, in either case. */
    Predicate<String> filter() {
        String wanted = Objects.requireNonNullElse(request.query("filter"), "").toLowerCase(Locale.ROOT);
        return name -> wanted.isEmpty() || name.toLowerCase(Locale.ROOT).contains(wanted);
    }
}
