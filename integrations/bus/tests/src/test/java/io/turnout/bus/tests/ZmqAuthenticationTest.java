package io.turnout.bus.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.turnout.bus.vip.Agent;
import io.turnout.bus.vip.AgentSettings;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import io.turnout.testsupport.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.zeromq.ZMQ;

class ZmqAuthenticationTest {
    @TempDir
    Path home;

    @AutoClose
    private final Closing closing = new Closing();

    private PlatformConfig platform;

    @BeforeEach
    void startRouter() {
        platform = Addresses.platform(home, "zmq", "site", "tcp://127.0.0.1:" + Ports.free(1)[0], true);
        platform.enrol("alice");
        platform.enrol("bob");
        closing.add(Router.start(platform));
    }

    @Test
    void anUnknownKeyOrNoneIsRefused() throws IOException {
        writeAuth("{'allow': [{'credentials': 'ALICE', 'user_id': 'alice'}]}");

        assertThat(closing.add(Agent.connect(platform.agent("alice"))).query("serverkey"))
                .hasSize(43);
        assertThatThrownBy(() -> Agent.connect(platform.agent("bob"))).hasMessageContaining("refused this agent's key");
        AgentSettings keyless = AgentSettings.of(platform.addresses().get(0).toString(), "site", "bob");
        assertThatThrownBy(() -> Agent.connect(keyless)).hasMessageContaining("serverkey");
        assertThatThrownBy(() -> Agent.connect(keyless.withoutAuthentication()))
                .hasMessageContaining("allow-auth is False");
    }

    @ParameterizedTest
    @ValueSource(strings = {"secretkey", "serverkey"})
    void aPublicKeyWithAWrongSecretOrServerKeyIsRefused(String parameter) {
        String wrong = platform.agent("bob").bus().address().getQuery().replaceFirst(".*secretkey=", "");
        String address = platform.agent("alice")
                .bus()
                .address()
                .toString()
                .replaceFirst(parameter + "=[^&]*", parameter + "=" + wrong);

        assertThatThrownBy(() -> Agent.connect(AgentSettings.of(address, "site", "alice")))
                .hasMessageContaining("closed the connection");
    }

    @Test
    void aKeyServesOnlyItsOwnIdentity() {
        assertThatThrownBy(() -> connect("bob", "alice")).hasMessageContaining("may not use that identity");
        assertThat(connect("alice", "alice").peers()).containsExactly("alice");
    }

    @Test
    void aKeyThatAsksForAnothersIdentityDoesNotKeepItsOwnerOut() {
        ZMQ.Socket bobAsAlice = closing.add(new JeroMq(platform)).dealer("bob", "alice");
        assertThat(JeroMq.ping(bobAsAlice, "")).contains("this key may not use that identity");

        assertThat(connect("alice", "alice").peers()).containsExactly("alice");
        assertThat(JeroMq.ping(bobAsAlice, "")).contains("this key may not use that identity");
    }

    @Test
    void aPatternGrantsOnlyIdentitiesThatNobodyOwns() throws IOException {
        writeAuth(
                "{'allow': [{'credentials': 'ALICE', 'identity': 'alice'}, {'credentials': '/.*/', 'identity': '/.*/'}]}");

        assertThat(connect("bob", "guest7").identity()).isEqualTo("guest7");
        assertThatThrownBy(() -> connect("bob", "alice")).hasMessageContaining("may not use that identity");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'allow': [{'credentials': 'ALICE', 'user_id': 'alice', 'enabled': false}]}",
                "{'allow': [{'credentials': 'ALICE', 'user_id': 'alice', 'address': '/10[.].*/'}]}",
                "{'allow': [{'credentials': 'ALICE', 'user_id': 'alice', 'domain': 'web'}]}",
                "{'allow': [{'credentials': 'ALICE', 'user_id': 'alice'}], 'deny': [{'credentials': 'ALICE'}]}"
            })
    void anEditTakesEffectAtTheNextHandshake(String auth) throws IOException {
        writeAuth(auth);

        assertThatThrownBy(() -> connect("alice", "alice")).hasMessageContaining("refused");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'allow': [{'credentials': 'ALICE', 'user_id': 'alice'}",
                "{'allow': [{'credentials': 'ALICE', 'user_id': 'alice', 'address': {'host': '10.0.0.1'}}]}"
            })
    void aBrokenFileLetsNobodyInAndBlamesNoKey(String auth) throws IOException {
        writeAuth(auth);

        assertThatThrownBy(() -> connect("alice", "alice")).hasMessageContaining("closed the connection");
    }

    @Test
    void keysThatAreNoPairAreRefused() throws IOException {
        Path file = home.resolve("keystore");
        Files.writeString(file, "{\"public\": \"%1$s\", \"secret\": \"%1$s\"}".formatted("A".repeat(43)));

        assertThatThrownBy(() -> Router.start(platform))
                .hasMessageContaining(file + " holds a public key that does not");
    }

    @Test
    void protectionThatWouldNotBeEnforcedStopsTheRouter() throws IOException {
        Files.writeString(
                home.resolve("protected_topics.json"),
                "{\"write-protect\": [{\"topic\": \"a\", \"capabilities\": [\"c\"]}]}");

        assertThatThrownBy(() -> Router.start(platform)).hasMessageContaining("does not enforce");
    }

    private Agent connect(String keyOwner, String identity) {
        return closing.add(
                Agent.connect(new AgentSettings(platform.agent(keyOwner).bus(), "site", identity, true)));
    }

    private void writeAuth(String text) throws IOException {
        String key = new ObjectMapper()
                .readTree(home.resolve("keystores/alice/keystore.json").toFile())
                .path("public")
                .asText();
        Files.writeString(home.resolve("auth.json"), text.replace('\'', '"').replace("ALICE", key));
    }
}
