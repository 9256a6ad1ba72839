package io.turnout.broker.internal.session;

import io.turnout.broker.User;
import io.turnout.broker.Users;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Carries changes to users, which any thread may make, to the connections that are open. */
public final class UserChanges {
    /** A deleted user is null. */
    private record Change(String name, @Nullable User user) {}

    private final ConcurrentLinkedQueue<Change> waiting = new ConcurrentLinkedQueue<>();
    private final Runnable stopListening;

    public UserChanges(Users users, Runnable wake) {
        stopListening = users.onChange((name, user) -> {
            waiting.add(new Change(name, user));
            wake.run();
        });
    }

    public void applyTo(Collection<BrokerClient> clients) {
        if (waiting.isEmpty()) {
            return;
        }
        Set<String> deleted = new HashSet<>();
        Map<String, User> changed = new HashMap<>();
        for (Change change = waiting.poll(); change != null; change = waiting.poll()) {
            if (change.user() == null) {
                deleted.add(change.name());
            } else {
                changed.put(change.name(), change.user());
            }
        }
        for (BrokerClient client : List.copyOf(clients)) {
            String name = client.user().name();
            User user = changed.get(name);
            if (deleted.contains(name)) {
                client.evict("user '" + name + "' is deleted");
            } else if (user != null) {
                client.update(user);
            }
        }
    }

    public void close() {
        stopListening.run();
    }
}
