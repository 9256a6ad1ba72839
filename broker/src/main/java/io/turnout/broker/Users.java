package io.turnout.broker;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The users of a server. Safe for any thread; a change holds for later logins. */
public final class Users {
    private final Map<String, User> byName = new ConcurrentHashMap<>();

    private Users() {}

    public static Users of(User... users) {
        Users all = new Users();
        for (User user : users) {
            all.put(user);
        }
        return all;
    }

    /** Adds a user, in place of any with the same name. */
    public void put(User user) {
        byName.put(user.name(), user);
    }

    public void remove(String name) {
        byName.remove(name);
    }

    public @Nullable User find(String name) {
        return byName.get(name);
    }

    /** Returns the user if the password is theirs, or else null. */
    public @Nullable User verify(String name, String password) {
        User user = find(name);
        return user != null && user.password().matches(password) ? user : null;
    }

    public List<User> all() {
        return List.copyOf(byName.values());
    }
}
