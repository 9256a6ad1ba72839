package io.turnout.server.config;

import io.turnout.broker.PasswordHash;
import io.turnout.broker.Permissions;
import io.turnout.broker.User;
import io.turnout.server.ServerSettings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the {@code [[user]]} tables. */
final class UserSections {
    private UserSections() {}

    static void apply(Section root, ServerSettings settings) {
        Set<String> names = new HashSet<>();
        for (Section user : root.sections(
                "user", "name", "password", "password-hash", "virtual-hosts", "configure", "write", "read", "replay")) {
            String name = user.requiredText("name");
            if (!names.add(name)) {
                throw user.fault("name", "there is already a user named " + name);
            }
            settings.user(
                    new User(name, password(user), name.equals(User.guest().name()), permissions(user, settings)));
        }
    }

    private static PasswordHash password(Section user) {
        if (user.has("password") == user.has("password-hash")) {
            throw user.fault("password", "a user needs either this or password-hash");
        }
        return user.value("password-hash", PasswordHash::parse)
                .orElseGet(() -> PasswordHash.of(user.requiredText("password")));
    }

    private static Map<String, Permissions> permissions(Section user, ServerSettings settings) {
        Permissions granted = new Permissions(
                user.value("configure", Pattern::compile).orElse(Permissions.ALL.configure()),
                user.value("write", Pattern::compile).orElse(Permissions.ALL.write()),
                user.value("read", Pattern::compile).orElse(Permissions.ALL.read()),
                user.flag("replay").orElse(false));
        Map<String, Permissions> byVirtualHost = new HashMap<>();
        for (String virtualHost : user.texts("virtual-hosts").orElse(List.of(User.ANY_VIRTUAL_HOST))) {
            if (!virtualHost.equals(User.ANY_VIRTUAL_HOST) && !settings.hasVirtualHost(virtualHost)) {
                throw user.fault("virtual-hosts", virtualHost + " is not in the file's list of virtual-hosts");
            }
            byVirtualHost.put(virtualHost, granted);
        }
        return byVirtualHost;
    }
}
