package io.turnout.management.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.netty.channel.embedded.EmbeddedChannel;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CrowdTest {
    private final Crowd crowd = new Crowd();

    @Test
    void onceAllHaveLoggedInANewConnectionIsRefusedUntilOneLeaves() {
        List<EmbeddedChannel> users =
                Stream.generate(EmbeddedChannel::new).limit(256).toList();
        for (EmbeddedChannel user : users) {
            assertThat(crowd.admit(user)).isTrue();
            crowd.onLoggedIn(user);
        }

        assertThat(crowd.admit(new EmbeddedChannel())).isFalse();
        users.get(0).finish();
        assertThat(crowd.admit(new EmbeddedChannel())).isTrue();
    }

    @Test
    void allBodiesTogetherAreBounded() {
        crowd.hold(32 << 20);

        assertThat(refusalOfOneMoreByte().toResponse().status()).isEqualTo(503);
        crowd.release(1);
        assertThat(refusalOfOneMoreByte()).isNull();
    }

    private HttpError refusalOfOneMoreByte() {
        return catchThrowableOfType(HttpError.class, () -> crowd.hold(1));
    }
}
