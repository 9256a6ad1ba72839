package io.turnout.transport.stomp.internal.frame;

import io.turnout.codec.stomp.HeaderReader;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompException;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.engine.Slice;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A copy of a frame's headers, for the frames that set things up and may allocate. */
public record Headers(StompCommand command, Map<String, String> all) {
    public Headers(StompFrame frame) {
        this(frame.command(), frame.headers());
    }

    public static StompException unsupported(String header) {
        return new StompException("the header '" + header + "' asks for a feature that this server lacks");
    }

    public Headers with(String name, String value) {
        Map<String, String> changed = new HashMap<>(all);
        changed.put(name, value);
        return new Headers(command, changed);
    }

    /** Returns the value of the first of these spellings that is present. */
    public @Nullable String find(String... names) {
        return Arrays.stream(names)
                .map(all::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    public String require(String name) {
        String value = all.get(name);
        if (value == null) {
            throw new StompException(command + " needs the header '" + name + "'");
        }
        return value;
    }

    public boolean has(String name) {
        return all.containsKey(name);
    }

    public boolean flag(String name, boolean ifAbsent) {
        return has(name) ? HeaderReader.parseFlag(name, Slice.of(require(name))) : ifAbsent;
    }

    public long number(String name) {
        try {
            return Long.parseLong(require(name));
        } catch (NumberFormatException e) {
            throw new StompException("the header '" + name + "' must be a whole number, not '" + all.get(name) + "'");
        }
    }
}
