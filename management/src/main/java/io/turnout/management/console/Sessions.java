package io.turnout.management.console;

import io.turnout.broker.User;
import io.turnout.broker.Users;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The browsers that have logged in. A session ends with time, at logout, and with its user or the password. */
final class Sessions {
    static final Duration LIFETIME = Duration.ofHours(12);
    static final int MOST_PER_USER = 32;
    private static final int TOKEN_BYTES = 32;

    private record Session(User user, Instant end) {}

    private final SecureRandom random = new SecureRandom();
    private final Map<String, Session> oldestFirst = new LinkedHashMap<>();
    private final Users users;
    private final InstantSource clock;

    Sessions(Users users, InstantSource clock) {
        this.users = users;
        this.clock = clock;
    }

    /** Returns the new session's token. */
    String open(User user) {
        byte[] secret = new byte[TOKEN_BYTES];
        random.nextBytes(secret);
        String token = Base64.getUrlEncoder().withoutPadding().encodeToString(secret);
        add(token, new Session(user, clock.instant().plus(LIFETIME)));
        return token;
    }

    synchronized @Nullable String userOf(@Nullable String token) {
        Session session = oldestFirst.get(token);
        return session != null && stands(session) ? session.user().name() : null;
    }

    synchronized void close(@Nullable String token) {
        oldestFirst.remove(token);
    }

    private synchronized void add(String token, Session session) {
        oldestFirst.values().removeIf(other -> !stands(other));
        List<String> own = oldestFirst.entrySet().stream()
                .filter(entry ->
                        entry.getValue().user().name().equals(session.user().name()))
                .map(Map.Entry::getKey)
                .toList();
        if (own.size() == MOST_PER_USER) {
            oldestFirst.remove(own.get(0));
        }
        oldestFirst.put(token, session);
    }

    private boolean stands(Session session) {
        User now = users.find(session.user().name());
        return now != null
                && Objects.equals(now.password(), session.user().password())
                && clock.instant().isBefore(session.end());
    }
}
