package io.turnout.broker;

import static io.turnout.broker.Peer.assertRefused;
import static io.turnout.broker.Peer.properties;
import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.journal.Journal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What topic permissions and changes to users do beyond RabbitMQ's rules, which the server's tests hold. */
class PermissionChangeTest {
    private final User ann = User.of("a.n", "secret")
            .with("/", Permissions.ALL.withReplay())
            .withTopic("/", "amq.topic", new TopicPermissions("^{username}\\.", "^{username}\\."));
    private final Users users = Users.of(User.guest(), ann);
    private Rig rig;
    private Peer peer;

    @BeforeEach
    void open(@TempDir Path directory) {
        rig = new Rig(engine -> Journal.attach(engine, directory), Rig.MEMORY, users, List.of(), List.of());
        peer = rig.connect(ann);
    }

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void noKeyGetsPastATopicPermission() {
        rig.connect().queue("all").bind("all", "amq.topic", "#");
        List<String> copies = List.of("a.n.2", "theirs");
        for (Runnable action : List.<Runnable>of(
                () -> peer.publish("amq.topic", "axn.1", "the name is no expression"),
                () -> peer.publish("amq.topic", "é.a.n.1", ""),
                () -> Peer.publish(
                        peer.session, "amq.topic", "a.n.1", properties().header("CC", copies), "", 0),
                () -> Peer.publish(
                        peer.session, "amq.topic", "a.n.1", properties().header("BCC", copies), "", 0),
                () -> Peer.publish(peer.session.newTransaction(), "amq.topic", "theirs", properties(), "", 0),
                () -> peer.queue(
                        "q", Map.of("x-dead-letter-exchange", "amq.topic", "x-dead-letter-routing-key", "theirs")))) {
            assertRefused(ACCESS_REFUSED, "access to topic", action);
        }
        peer.publish("amq.topic", "a.n.é", "own");
        assertThat(peer.drain("all")).containsExactly("own");
    }

    @Test
    void aReplayShowsOnlyReadableKeysWhoeverBoundTheQueue() {
        Peer admin = rig.connect().publish("amq.topic", "theirs", "hidden").publish("amq.topic", "a.n.1", "shown");
        admin.queue("q").bind("q", "amq.topic", "#").send("q", "end");
        assertThat(peer.consumeFrom("q", "first").await(2)).containsExactly("shown", "end");
    }

    @Test
    void aReplayEndsWithItsPermission() {
        peer.publish("amq.topic", "a.n.1", "old").queue("q").bind("q", "amq.topic", "a.n.#");
        Inbox inbox = peer.consumeFrom("q", "first");
        users.put(ann.with("/", Permissions.ALL));
        rig.until(() -> inbox.cancelled);
        assertThat(inbox.bodies()).isEmpty();
    }

    @Test
    void aChangeReachesTheExchangeThatAChannelIsAlreadyPublishingTo() {
        peer.publish("amq.fanout", "k", "before");
        users.put(ann.without("/").without(User.ANY_VIRTUAL_HOST));
        rig.settle();
        assertRefused(ACCESS_REFUSED, "amq.fanout", () -> peer.publish("amq.fanout", "k", "after"));
        assertThat(peer.aborted).isFalse();
    }

    @Test
    void aUserWhoIsRemovedAndMadeAgainStillLosesTheConnection() {
        Peer other = rig.connect();
        users.remove(ann.name());
        assertRefused(ACCESS_REFUSED, "is deleted", () -> rig.broker.current(ann));
        users.put(ann);
        rig.settle();
        assertThat(peer.aborted).isTrue();
        assertThat(other.aborted).isFalse();
    }
}
