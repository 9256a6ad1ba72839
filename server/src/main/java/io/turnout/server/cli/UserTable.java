package io.turnout.server.cli;

import io.turnout.broker.PeerText;
import io.turnout.broker.User;
import io.turnout.management.accounts.Roster;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.TreeMap;

/** Prints users for people. No hash is shown. */
final class UserTable {
    private UserTable() {}

    static void print(Roster roster, PrintWriter out) {
        for (User user : roster.users()) {
            out.println(
                    user.name() + "  (" + roster.sourceOf(user.name()).name().toLowerCase(Locale.ROOT) + ")"
                            + (user.tags().isEmpty() ? "" : "  tags " + PeerText.forLog(String.join(",", user.tags())))
                            + (user.password() == null ? "  no password" : "")
                            + (user.loopbackOnly() ? "  loopback only" : ""));
            new TreeMap<>(user.permissions())
                    .forEach((host, granted) ->
                            out.println(PeerText.forLog("  in %s: configure '%s' write '%s' read '%s'%s"
                                    .formatted(
                                            host,
                                            granted.configure(),
                                            granted.write(),
                                            granted.read(),
                                            granted.replay() ? " replay" : ""))));
            new TreeMap<>(user.topicPermissions())
                    .forEach((host, topics) -> new TreeMap<>(topics)
                            .forEach((exchange, keys) ->
                                    out.println(PeerText.forLog("  in %s on %s: write '%s' read '%s'"
                                            .formatted(host, exchange, keys.write(), keys.read())))));
        }
    }
}
