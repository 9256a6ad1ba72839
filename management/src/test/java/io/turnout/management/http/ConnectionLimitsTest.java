package io.turnout.management.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.embedded.EmbeddedChannel;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConnectionLimitsTest {
    private final ConnectionLimits limits = new ConnectionLimits();

    @Test
    void onceAllHaveLoggedInANewConnectionIsRefusedUntilOneLeaves() {
        List<EmbeddedChannel> users =
                Stream.generate(EmbeddedChannel::new).limit(256).toList();
        for (EmbeddedChannel user : users) {
            assertThat(limits.admit(user)).isTrue();
            limits.onLoggedIn(user);
        }

        assertThat(limits.admit(new EmbeddedChannel())).isFalse();
        users.get(0).finish();
        assertThat(limits.admit(new EmbeddedChannel())).isTrue();
    }
}
