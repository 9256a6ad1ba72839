package io.turnout.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.broker.PasswordHash.Algorithm;
import io.turnout.broker.spi.Login;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PasswordHashTest {
    /** The first is the worked example of RabbitMQ's guide to passwords; the others have its salt and password. */
    @ParameterizedTest
    @CsvSource({
        "sha256, kI3GCqW5JLMJa4iX1lo7X4D6XbYqlLgxIs30+P6tENUV2POR",
        "sha512, kI3GChuNuIYf8lRbCCxZjgjKwsY19ns6+uFO0zcXRBGA/XGJPYD8OWMy7EB8TaOmAzjP2azv84GbINYwX2cDWb4DHnc=",
        "md5, kI3GChNpte2FApYFXScl+0dIluk="
    })
    void aHashInRabbitMqsFormIsRead(String algorithm, String encoded) {
        PasswordHash hash = PasswordHash.parse(encoded, Algorithm.named("rabbit_password_hashing_" + algorithm));
        assertThat(hash.matches("test12")).isTrue();
        assertThat(hash.matches("test13")).isFalse();
        assertThat(hash.encoded()).isEqualTo(encoded);
    }

    @Test
    void aHashOfAnotherAlgorithmIsRefused() {
        assertThatThrownBy(() -> PasswordHash.parse(PasswordHash.of("a").encoded(), Algorithm.SHA512))
                .hasMessageContaining("length of SHA-256");
        assertThatThrownBy(() -> Algorithm.named("bcrypt")).hasMessageContaining("rabbit_password_hashing_sha256");
    }

    @Test
    void nothingPrintsASecret() {
        User user = User.of("ann", "hunter2");
        assertThat(user + " " + Login.password("token", "hunter2"))
                .contains("ann")
                .doesNotContain("hunter2", "token", user.password().encoded());
    }
}
