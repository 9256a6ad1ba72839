package io.turnout.integrations.gridappsd.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.broker.User;
import io.turnout.broker.Users;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import javax.crypto.SecretKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokensTest {
    private static final Credentials ALICE = new Credentials("al:ice", "pass:wörd");
    private static final Clock NOW = Clock.systemUTC();

    @TempDir
    Path directory;

    @Test
    void aTokenOpensOnlyUnchangedAndWithItsKey() {
        Tokens tokens = new Tokens(TokenKey.generate(), NOW);
        String token = tokens.seal(ALICE);

        assertThat(token).hasSizeGreaterThan(250).matches("[\\w-]+");
        assertThat(tokens.open(token)).isEqualTo(ALICE);
        assertThat(tokens.open(token.substring(4))).isNull();
        assertThat(tokens.open("!".repeat(300))).isNull();
        assertThat(new Tokens(TokenKey.generate(), NOW).open(token)).isNull();
    }

    @Test
    void aTokenLastsFiveDays() {
        SecretKey key = TokenKey.generate();
        String token = new Tokens(key, NOW).seal(ALICE);

        assertThat(new Tokens(key, Clock.offset(NOW, Duration.ofHours(119))).open(token))
                .isEqualTo(ALICE);
        assertThat(new Tokens(key, Clock.offset(NOW, Duration.ofHours(121))).open(token))
                .isNull();
    }

    @Test
    void aTokenOutlivesARestartButNotItsPassword() throws IOException {
        Path file = directory.resolve("key");
        String token = new Tokens(TokenKey.keptIn(file), NOW).seal(ALICE);
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));

        Users users = Users.of(User.of(ALICE.user(), ALICE.password()));
        TokenService restarted = TokenService.withKeyFile(users, file);
        assertThat(restarted.identify(token, "")).isEqualTo(ALICE.user());

        users.put(User.of(ALICE.user(), "changed"));
        assertThat(restarted.identify(token, "")).isNull();
    }

    @Test
    void aDamagedKeyFileIsNamed() throws IOException {
        Path file = Files.writeString(directory.resolve("key"), "short");
        assertThatThrownBy(() -> TokenKey.keptIn(file)).hasMessageContainingAll(file.toString(), "32 bytes");
    }
}
