package io.turnout.management.accounts;

import io.turnout.broker.User;
import java.util.List;

/** A virtual host, with its description and tags. */
public record HostEntry(String name, String description, List<String> tags) {
    public HostEntry {
        Roster.checkName("a virtual host's name", name);
        if (name.equals(User.ANY_VIRTUAL_HOST)) {
            throw new IllegalArgumentException("a virtual host cannot be named *, which stands for all of them");
        }
        tags = List.copyOf(tags);
    }

    public static HostEntry named(String name) {
        return new HostEntry(name, "", List.of());
    }
}
