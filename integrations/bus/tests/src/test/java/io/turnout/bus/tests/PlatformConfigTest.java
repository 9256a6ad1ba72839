package io.turnout.bus.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.bus.BusSettings;
import io.turnout.bus.vip.PlatformConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlatformConfigTest {
    @TempDir
    Path home;

    @Test
    void withNoFileTheBusIsZmqAndAuthenticationIsOn() {
        PlatformConfig config = PlatformConfig.read(home);

        assertThat(config.bus()).isEqualTo("zmq");
        assertThat(config.authenticates()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[volttron]\nmessage-bus = rmq\ninstance-name = site\nvip-address = amqp://h:1\nallow-auth = False\n",
                "\uFEFF[VOLTTRON]\r\n message_bus=RMQ # ours\r\nInstance-Name: \"site\"\r\n; x\r\nvip-address=amqp://h:1\r\nallow-auth=no",
                "message-bus = rmq\n[other]\ninstance-name = no\n[volttron]\ninstance-name='site'\nvip-address=amqp://h:1\nallow-auth=0"
            })
    void everySpellingGivesTheSameSettings(String text) throws IOException {
        PlatformConfig config = read(text);

        assertThat(config.bus()).isEqualTo("rmq");
        assertThat(config.instance()).isEqualTo("site");
        assertThat(config.addresses()).map(BusSettings::toString).containsExactly("amqp://h:1");
        assertThat(config.authenticates()).isFalse();
        assertThat(config.unused()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            message-bus = kafka     | line 3: message-bus: unknown message-bus 'kafka'; the plugins on the class path offer: embedded, nats, rmq, stomp, zmq
            allow-auth = maybe      | line 3: allow-auth: 'maybe' is neither True nor False
            instance-name = other   | line 3: instance-name: it has another value on line 2
            vip-address = localhost | line 3: vip-address: a bus address needs a scheme
            vip-address =           | line 3: vip-address: a bus address needs a scheme
            message bus rmq         | line 3: expected 'name = value'
            """)
    void aFaultNamesItsLine(String line, String message) {
        assertThatThrownBy(() -> read("[volttron]\ninstance-name = site\n" + line))
                .hasMessageContaining(message);
    }

    @Test
    void aMisspeltSectionOrSettingIsNotPassedOver() throws IOException {
        assertThatThrownBy(() -> read("[voltron]\nmessage-bus = rmq")).hasMessageContaining("no [volttron] section");
        assertThat(read("[volttron]\nmesage-bus = rmq").unused()).containsExactly("mesage-bus");
    }

    @Test
    void rabbitMqsOwnFileGivesTheAddress() throws IOException {
        BusSettings bus = rabbitMq("host: broker\nssl: 'false'\namqp-port: 5673\npass: secret\n");

        assertThat(bus).hasToString("amqp://broker:5673/volttron");
        assertThat(bus.user()).isEqualTo("site-admin");
        assertThat(bus.password()).isEqualTo("secret");
    }

    @Test
    void aValueInRabbitMqsFileIsTakenAsItIsWritten() throws IOException {
        BusSettings bus = rabbitMq("ssl: no\nuser:\npass: 0123\nshovel:\n  site: {port: 1}\n");

        assertThat(bus.user()).isEqualTo("site-admin");
        assertThat(bus.password()).isEqualTo("0123");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ssl: maybe       | line 2: ssl: 'maybe' is neither True nor False
            amqp-port: 5,672 | line 2: amqp-port: expected a port
            host: other      | line 2: host: it has another value on line 1
            pass: [a]        | line 2: pass: expected a string
            """)
    void aFaultInRabbitMqsFileNamesItsKeyAndLine(String line, String message) {
        assertThatThrownBy(() -> rabbitMq("host: broker\n" + line)).hasMessageContaining(message);
    }

    private BusSettings rabbitMq(String yaml) throws IOException {
        Files.writeString(home.resolve("rabbitmq_config.yml"), yaml);
        return read("message-bus=rmq\ninstance-name=site\nallow-auth=False")
                .agent("a")
                .bus();
    }

    private PlatformConfig read(String text) throws IOException {
        Files.writeString(home.resolve("config"), text);
        return PlatformConfig.read(home);
    }
}
