package io.turnout.broker;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The users of a server. Safe for any thread. New permissions hold on open connections from their next operation on,
 * and removing a user closes that user's connections.
 */
public final class Users {
    private final Map<String, User> byName = new ConcurrentHashMap<>();

    private final List<BiConsumer<String, @Nullable User>> listeners = new CopyOnWriteArrayList<>();

    private Users() {}

    public static Users of(User... users) {
        Users all = new Users();
        for (User user : users) {
            all.put(user);
        }
        return all;
    }

    /** Adds a user, in place of any with the same name. */
    public synchronized void put(User user) {
        byName.put(user.name(), user);
        listeners.forEach(listener -> listener.accept(user.name(), user));
    }

    public synchronized void remove(String name) {
        if (byName.remove(name) != null) {
            listeners.forEach(listener -> listener.accept(name, null));
        }
    }

    /**
     * Reports each change, in order, on the thread that makes it: the name, and the user or null for one removed.
     * Running the result stops that.
     */
    public Runnable onChange(BiConsumer<String, @Nullable User> listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    public @Nullable User find(String name) {
        return byName.get(name);
    }

    /** Returns the user if the password is theirs, or else null. An unknown name takes as long as a known one. */
    public @Nullable User verify(String name, String password) {
        User user = find(name);
        PasswordHash hash = user == null || user.password() == null ? PasswordHash.UNMATCHABLE : user.password();
        return hash.matches(password) ? user : null;
    }

    public List<User> all() {
        return List.copyOf(byName.values());
    }
}
