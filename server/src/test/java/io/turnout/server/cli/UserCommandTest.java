package io.turnout.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.broker.PasswordHash;
import io.turnout.server.api.Api;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UserCommandTest {
    @TempDir
    Path directory;

    @Test
    void aChangeIsInForceOnARunningServerWhenTheCommandEnds() {
        user("first\n", "add", "ops", "--tags=administrator").output();

        try (Program server = Run.asProcess("serve", "--data", directory, "--amqp=off", "--stomp=off", "--http=0")) {
            int port = Integer.parseInt(server.awaitLine("ready").replaceAll(".*http=[\\d.]+:(\\d+).*", "$1"));
            new Api(port, "ops", "first").call("PUT", "vhosts/shop", "");

            user("\uFEFFsecond \r\n", "password", "ops").output();
            Api ops = new Api(port, "ops", "second ");
            assertThat(new Api(port, "ops", "first").status("whoami")).isEqualTo(401);
            assertThat(ops.status("vhosts/shop")).isEqualTo(200);

            user("", "permissions", "ops", "^mine", "", "", "--vhost=shop").output();
            assertThat(ops.send("PUT", "queues/shop/mine", "").statusCode()).isEqualTo(201);
            assertThat(ops.send("PUT", "queues/shop/other", "").statusCode()).isEqualTo(401);

            user("", "delete", "guest").output();
            assertThat(Api.guest(port).status("whoami")).isEqualTo(401);
        }
    }

    @Test
    void listsWhatWasSetAndASalvagedJournalKeepsIt(@TempDir Path salvaged) {
        Run.of("route", "-", "--data", directory).output();
        user("", "add", "till", "--no-password").output();
        user("", "tags", "till", "management").output();
        user("", "permissions", "till", "a", "b", "c", "--replay", "--vhost=shop", "--create-vhost")
                .output();
        user("", "permissions", "till", "a", "b", "c").output();
        user("", "topic", "till", "amq.topic", "d", "e").output();
        user("", "revoke", "till").output();
        user("", "delete", "guest").output();
        Run.of("journal", "salvage", directory, salvaged).output();

        assertThat(Run.of("user", "list", "--data", salvaged).output()).isEqualTo("""
                till  (stored)  tags management  no password
                  in shop: configure 'a' write 'b' read 'c' replay
                  in / on amq.topic: write 'd' read 'e'
                """);
    }

    @Test
    void printsAHashForTheConfig() {
        assertThat(PasswordHash.parse(user("þ\n", "hash").output()).matches("þ"))
                .isTrue();
    }

    @Test
    void eachMistakeIsOnePlainLine() throws IOException {
        Path config = Files.writeString(directory.resolve("turnout.toml"), "[[user]]\nname='boss'\npassword='x'");

        assertThat(user("", "add", "till").exitsWith(1)).hasLineCount(1).contains("the password is empty");
        assertThat(user("x", "add", "guest").exitsWith(1)).hasLineCount(1).contains("already a user");
        assertThat(user("", "delete", "till").exitsWith(1)).hasLineCount(1).contains("no user 'till'");
        assertThat(user("", "delete", "boss", "--config", config).exitsWith(1))
                .hasLineCount(1)
                .contains("set in the config");
        assertThat(user("", "permissions", "guest", "", "", "", "--vhost=shpo").exitsWith(1))
                .hasLineCount(1)
                .contains("no virtual host 'shpo'");
        assertThat(user("", "tags", "guest", "admin").exitsWith(2)).contains("the tags are administrator");
        assertThat(directory.resolve("accounts.json")).doesNotExist();
    }

    @Test
    void guestIsNotDeletedFromADirectoryThatIsMistyped() {
        Path mistyped = directory.resolve("dtaa");

        assertThat(Run.of("user", "delete", "guest", "--data", mistyped).exitsWith(1))
                .contains("no such data directory");
        assertThat(mistyped).doesNotExist();
    }

    private Run user(String input, Object... arguments) {
        return Run.withInput(
                input,
                Stream.concat(Stream.of("user", "--data", directory), Stream.of(arguments))
                        .toArray());
    }
}
