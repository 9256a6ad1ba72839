package io.turnout.management.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.User;
import io.turnout.broker.Users;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SessionsTest {
    @Test
    void aSessionEndsWithTimeWithItsPasswordAndAmongTooMany() {
        User user = User.of("ann", "ann").withTags(List.of(User.MANAGEMENT));
        Users users = Users.of(user);
        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        Sessions sessions = new Sessions(users, now::get);

        List<String> tokens = Stream.generate(() -> sessions.open(user))
                .limit(Sessions.MOST_PER_USER + 1)
                .toList();
        assertThat(sessions.userOf(tokens.get(0))).isNull();
        assertThat(sessions.userOf(tokens.get(1))).isEqualTo("ann");
        now.set(Instant.EPOCH.plus(Sessions.LIFETIME));
        assertThat(sessions.userOf(tokens.get(1))).isNull();

        String token = sessions.open(user);
        users.put(User.of("ann", "another"));
        assertThat(sessions.userOf(token)).isNull();
    }
}
