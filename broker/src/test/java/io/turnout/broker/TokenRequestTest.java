package io.turnout.broker;

import static io.turnout.broker.Peer.assertRefused;
import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TokenRequestTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneThatNoHookEndsIsRefused(boolean hooked) {
        List<MessageHook> hooks = hooked ? List.of(message -> true) : List.of();
        try (Rig rig = new Rig(engine -> null, Rig.MEMORY, Users.of(User.guest()), List.of(), hooks)) {
            Peer peer = rig.connect().queue("all").bind("all", "amq.topic", "#");

            assertRefused(
                    ACCESS_REFUSED,
                    "TokenService",
                    () -> peer.publish("amq.topic", "pnnl.goss.token.topic", "password"));
            peer.publish("amq.topic", "pnnl.goss.token", "other");

            assertThat(peer.drain("all")).containsExactly("other");
        }
    }
}
