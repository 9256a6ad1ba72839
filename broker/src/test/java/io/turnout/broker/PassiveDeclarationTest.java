package io.turnout.broker;

import static io.turnout.broker.Peer.assertRefused;
import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;
import static io.turnout.broker.spi.ReplyCode.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.engine.Slice;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a user can learn of queues and exchanges. */
class PassiveDeclarationTest {
    private final Rig rig = Rig.inMemory();

    @BeforeEach
    void declare() {
        rig.connect()
                .queue("jobs")
                .send("jobs", "a", "b")
                .topology
                .declareExchange("jobs", "direct", false, false, false, Peer.NONE);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"jobs", "missing"})
    void aUserWithNoPermissionOnANameLearnsNeitherItsCountsNorWhetherItExists(String name) {
        Peer peer = connect("^mine", "^mine", "^mine");

        assertRefused(ACCESS_REFUSED, "queue '" + name, () -> peer.topology.checkQueue(name));
        assertRefused(ACCESS_REFUSED, "queue '" + name, () -> peer.has(name));
        assertRefused(ACCESS_REFUSED, "exchange '" + name, () -> peer.topology.checkExchange(name));
        assertRefused(ACCESS_REFUSED, "exchange '" + name, () -> peer.publish(name, "key", ""));
        assertRefused(ACCESS_REFUSED, "exchange 'amq.default", () -> {
            assertThat(peer.topology.hasRecipient(Slice.of(name))).isTrue();
            peer.send(name, "");
        });
    }

    @ParameterizedTest
    @CsvSource({"^j,'',''", "'',^j,''", "'','',^j"})
    void anyOnePermissionIsEnough(String configure, String write, String read) {
        Peer peer = connect(configure, write, read);

        assertThat(peer.depth("jobs")).isEqualTo(2);
        peer.topology.checkExchange("jobs");
        assertRefused(NOT_FOUND, "no queue", () -> peer.topology.checkQueue("junk"));
        assertRefused(NOT_FOUND, "no exchange", () -> peer.topology.checkExchange("junk"));
    }

    @Test
    void theNameIsCheckedAsItIsLookedUp() {
        Peer peer = connect("\n", "\n", "\n");

        assertRefused(ACCESS_REFUSED, "queue 'jobs'", () -> peer.topology.checkQueue("jo\nbs"));
    }

    private Peer connect(String configure, String write, String read) {
        return rig.connect(User.named("ann").with("/", Permissions.of(configure, write, read)));
    }
}
