package io.turnout.broker;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Someone who may log in.
 *
 * @param loopbackOnly whether logins from other machines are refused
 * @param permissions by virtual host; {@link #ANY_VIRTUAL_HOST} covers those that are not named
 */
public record User(String name, PasswordHash password, boolean loopbackOnly, Map<String, Permissions> permissions) {
    /** The key of the permissions that hold wherever no others do. */
    public static final String ANY_VIRTUAL_HOST = "*";

    private static final String GUEST = "guest";

    public User {
        permissions = Map.copyOf(permissions);
    }

    /** Returns a user who may do everything but replay, everywhere. One named {@code guest} is loopback only. */
    public static User of(String name, String password) {
        return new User(name, PasswordHash.of(password), name.equals(GUEST), Map.of(ANY_VIRTUAL_HOST, Permissions.ALL));
    }

    /** Returns {@code guest}, password {@code guest}, who may do everything, but only from this machine. */
    public static User guest() {
        return of(GUEST, GUEST).with(ANY_VIRTUAL_HOST, Permissions.ALL.withReplay());
    }

    /** Returns this user with these permissions in one virtual host, and unchanged ones elsewhere. */
    public User with(String virtualHost, Permissions granted) {
        Map<String, Permissions> all = new HashMap<>(permissions);
        all.put(virtualHost, granted);
        return new User(name, password, loopbackOnly, all);
    }

    /** Returns this user with these permissions in one virtual host, and no access to any other. */
    public User onlyIn(String virtualHost, Permissions granted) {
        return new User(name, password, loopbackOnly, Map.of(virtualHost, granted));
    }

    /** Returns null if this user may not enter the virtual host. */
    public @Nullable Permissions permissionsIn(String virtualHost) {
        return permissions.getOrDefault(virtualHost, permissions.get(ANY_VIRTUAL_HOST));
    }
}
