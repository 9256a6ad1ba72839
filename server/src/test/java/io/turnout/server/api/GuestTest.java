package io.turnout.server.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.broker.User;
import io.turnout.server.ServerSettings;
import io.turnout.server.TurnoutServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Once the config lists any user, guest exists only if it is listed too. */
class GuestTest {
    private static final User BOSS = User.of("boss", "boss").withTags(List.of(User.ADMINISTRATOR));

    @Test
    void aGuestWhoWasOnceGivenAPermissionGoesToo(@TempDir Path data) {
        try (TurnoutServer server = Servers.start(new ServerSettings().data(data))) {
            Servers.guest(server).call("PUT", "permissions/%2F/guest", "{'configure':'.*','write':'.*','read':'.*'}");
        }

        try (TurnoutServer server =
                Servers.start(new ServerSettings().data(data).user(BOSS))) {
            assertThat(Servers.guest(server).status("whoami")).isEqualTo(401);
            assertThatThrownBy(() -> Servers.connect(Servers.amqpPort(server), "guest", "guest", "/"))
                    .hasMessageContaining("ACCESS_REFUSED");
            assertThat(boss(server).get("users").findValuesAsText("name")).containsExactly("boss");
        }
    }

    @Test
    void neitherAnImportNorARequestBringsGuestBack() {
        try (TurnoutServer server =
                Servers.start(new ServerSettings().inMemory().user(BOSS))) {
            String answer = boss(server).call("POST", "definitions", """
                    {'users':[{'name':'guest','password':'guest','tags':'administrator'}],
                     'permissions':[{'user':'guest','vhost':'/','configure':'.*','write':'.*','read':'.*'}]}
                    """);

            assertThat(answer).contains("'guest' stays as the config file sets it");
            assertThat(boss(server)
                            .send("PUT", "users/guest", "{'password':'guest','tags':'management'}")
                            .body())
                    .contains("only if it is listed there");
            assertThat(Servers.guest(server).status("whoami")).isEqualTo(401);
        }
    }

    private static Api boss(TurnoutServer server) {
        return Servers.guest(server).as("boss", "boss");
    }
}
