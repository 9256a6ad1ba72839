package io.turnout.bus.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.turnout.broker.User;
import io.turnout.bus.BrokerConnection;
import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.vip.Agent;
import io.turnout.bus.vip.Call;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import io.turnout.testsupport.Ports;
import io.turnout.testsupport.Program;
import io.turnout.testsupport.RabbitMqNode;
import io.turnout.testsupport.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Agents that log in to a broker as {@code instance.identity}. */
class BrokerAuthenticationTest {
    private static final List<String> USERS = List.of("site.router", "site.alice", "site.bob");

    @TempDir
    Path home;

    @AutoClose
    private final Closing closing = new Closing();

    @ParameterizedTest
    @CsvSource({"rmq, amqp", "stomp, stomp"})
    void passwordsOnTurnout(String bus, String protocol) throws Exception {
        TurnoutBroker broker = closing.add(new TurnoutBroker(
                USERS.stream().map(user -> User.of(user, "secret")).toArray(User[]::new)));
        checkPasswords(bus, protocol, broker.port(protocol));
    }

    @ParameterizedTest
    @CsvSource({"rmq, amqp", "stomp, stomp"})
    void aPasswordMayStandInTheHome(String bus, String protocol) throws Exception {
        TurnoutBroker broker =
                closing.add(new TurnoutBroker(User.of("site.router", "r"), User.of("site.proxy.x", "p w")));
        PlatformConfig platform = Addresses.platform(
                home, bus, "site", protocol + "://site.router:r@127.0.0.1:" + broker.port(protocol), true);
        closing.add(Router.start(platform));
        assertThatThrownBy(() -> Agent.connect(platform.agent("proxy.x"))).hasMessageContaining("cannot connect");

        Files.writeString(
                Files.createDirectories(home.resolve("keystores/proxy.x")).resolve("password"), "\uFEFFp w\r\n");

        assertThat(closing.add(Agent.connect(platform.agent("proxy.x"))).peers())
                .containsExactly("proxy.x");
    }

    @Test
    @Tag("interop")
    void passwordsAndCertificatesOnRabbitMq() throws Exception {
        Program.start("bash", closing.add(Scratch.create()).copy(getClass(), "certificates.sh"), home)
                .output();
        Path definitions = home.resolve("definitions.json");
        new ObjectMapper()
                .writeValue(
                        definitions.toFile(),
                        Map.of(
                                "vhosts", List.of(Map.of("name", "/")),
                                "users",
                                        USERS.stream()
                                                .map(user -> Map.of("name", user, "password", "secret", "tags", ""))
                                                .toList(),
                                "permissions",
                                        USERS.stream()
                                                .map(user -> Map.of(
                                                        "user",
                                                        user,
                                                        "vhost",
                                                        "/",
                                                        "configure",
                                                        ".*",
                                                        "read",
                                                        ".*",
                                                        "write",
                                                        ".*"))
                                                .toList()));
        int[] tlsPorts = Ports.free(2);
        int tlsPort = tlsPorts[0];
        RabbitMqNode node = closing.add(RabbitMqNode.startWithPlugins(
                List.of("rabbitmq_auth_mechanism_ssl"),
                "load_definitions = " + definitions,
                "listeners.ssl.1 = 127.0.0.1:" + tlsPort,
                "stomp.listeners.ssl.1 = 127.0.0.1:" + tlsPorts[1],
                "ssl_options.cacertfile = " + home.resolve("certificates/certs/site-trusted-cas.crt"),
                "ssl_options.certfile = " + home.resolve("certificates/certs/broker.crt"),
                "ssl_options.keyfile = " + home.resolve("certificates/private/broker.pem"),
                "ssl_options.verify = verify_peer",
                "ssl_cert_login_from = common_name",
                "auth_mechanisms.1 = PLAIN",
                "auth_mechanisms.2 = EXTERNAL"));
        checkPasswords("rmq", "amqp", node.amqpPort());
        checkPasswords("stomp", "stomp", node.stompPort());

        Files.writeString(home.resolve("config"), "[volttron]\nmessage-bus = rmq\ninstance-name = site\n");
        Files.writeString(
                home.resolve("rabbitmq_config.yml"), "host: 127.0.0.1\nvirtual-host: /\namqp-port-ssl: " + tlsPort);
        PlatformConfig platform = PlatformConfig.read(home);
        closing.add(Router.start(platform));
        closing.add(Agent.connect(platform.agent("alice"))).export("who", Call::caller);
        assertThat(closing.add(Agent.connect(platform.agent("bob")))
                        .call("alice", "who")
                        .asText())
                .isEqualTo("bob");
        assertThatThrownBy(() -> Agent.connect(platform.agent("stranger"))).hasMessageContaining("ACCESS_REFUSED");

        SSLContext trusting = platform.agent("bob").bus().tls();
        for (String address :
                List.of("amqps://site.bob:secret@HOST:" + tlsPort, "stomps://site.bob:secret@HOST:" + tlsPorts[1])) {
            BusSettings certified = BusSettings.of(address.replace("HOST", "127.0.0.1"));
            BusSettings misnamed = BusSettings.of(address.replace("HOST", "localhost"));
            closing.add(BrokerConnection.open(certified.withTls(trusting)))
                    .sendConfirmed(Message.of(Destination.topic("t"), ""))
                    .get();
            assertThatThrownBy(() -> BrokerConnection.open(certified)).hasMessageContaining("certification path");
            assertThatThrownBy(() -> BrokerConnection.open(misnamed.withTls(trusting)))
                    .hasMessageContaining("localhost found");
        }
    }

    private void checkPasswords(String bus, String scheme, int port) throws Exception {
        String server = "@127.0.0.1:" + port;
        PlatformConfig platform =
                Addresses.platform(home, bus, "site", scheme + "://site.router:secret" + server, true);
        Received<BusException> dropped = new Received<>();
        Received<BusException> refusals = new Received<>();
        try (Router unused = Router.start(platform);
                Agent alice = Agent.connect(
                        platform.agent("alice").withPassword("secret").withBus(b -> b.withErrorHandler(dropped::add)));
                BrokerConnection bob = BrokerConnection.open(
                        BusSettings.of(scheme + "://site.bob:secret" + server).withErrorHandler(refusals::add))) {
            Received<String> senders = new Received<>();
            alice.subscribe("t", publication -> senders.add(publication.sender()));
            assertThatThrownBy(() -> Agent.connect(platform.agent("stranger").withPassword("secret")))
                    .hasMessageContaining("cannot connect");
            assertThatThrownBy(() -> Agent.connect(platform.agent("bob").withPassword("wrong")))
                    .hasMessageContaining("cannot connect");

            Message posing = Message.of(
                    new Destination(bus.equals("rmq") ? "volttron" : Destination.TOPICS, "__pubsub__.site.t.#"),
                    "{\"sender\": \"alice\", \"bus\": \"\", \"headers\": {}, \"message\": 1}");
            bob.send(posing.with(p -> p.appId("site.alice")));
            bob.send(posing.with(p -> p.appId("site.bob").userId("site.bob")));
            assertThat(dropped.next()).hasMessageContaining("user-id does not prove");
            assertThat(senders.next()).isEqualTo("bob");
            bob.send(posing.with(p -> p.appId("site.alice").userId("site.alice")));
            assertThat(refusals.next()).hasMessageContaining("site.alice");
            assertThat(senders.isEmpty()).isTrue();
        }
    }
}
