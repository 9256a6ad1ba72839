package io.turnout.transport.stomp;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.journal.Journal;
import io.turnout.transport.common.WireServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DurabilityTest extends ServerFixture {
    private static final String[] RABBITMQ = {"durable:true", "auto-delete:false"};
    private static final String ACTIVEMQ = "activemq.subscriptionName:n";

    @TempDir
    Path directory;

    @Override
    void configure(WireServer.Builder builder) {
        super.configure(builder.journal(Journal.attach(engine, directory.resolve("journal"))));
    }

    @Test
    void persistentMessagesOutliveARestart() throws IOException {
        client().subscribe("1", "/topic/t", RABBITMQ).call("DISCONNECT");
        client().send("q", "kept", "persistent:true").send("q", "lost").send("/topic/t", "topic", "persistent:true");
        stopServer();
        startServer();

        assertThat(client().subscribe("1", "q").drain()).containsExactly("kept");
        assertThat(client().subscribe("1", "/topic/t", RABBITMQ).drain()).containsExactly("topic");
    }

    @Test
    void rabbitMqsDurableSubscriptionLastsUntilItIsRemoved() {
        Peer peer = client().subscribe("1", "/topic/t", RABBITMQ)
                .call("UNSUBSCRIBE", "id:1")
                .send("/topic/t", "kept");
        assertThat(peer.subscribe("all", "/queue/>").drain()).isEmpty();
        assertThat(peer.subscribe("1", "/topic/t", RABBITMQ).drain()).containsExactly("kept");

        peer.call("UNSUBSCRIBE", "id:1", "durable:true").send("/topic/t", "lost");
        assertThat(peer.subscribe("1", "/topic/t", RABBITMQ).drain()).isEmpty();
    }

    @Test
    void activeMqsDurableSubscriptionBelongsToItsClientId() {
        named("a").subscribe("1", "/topic/t", ACTIVEMQ).call("DISCONNECT");
        assertThat(named("b")
                        .send("/topic/t", "kept")
                        .subscribe("1", "/topic/t", ACTIVEMQ)
                        .drain())
                .isEmpty();

        Peer owner = named("a").subscribe("2", "/topic/t", ACTIVEMQ);
        assertThat(owner.drain()).containsExactly("kept");
        assertThat(named("a")
                        .frame("SUBSCRIBE", "id:1", "destination:/topic/u", ACTIVEMQ)
                        .error()
                        .body())
                .contains("in use");
        assertThat(owner.send("/topic/t", "still").send("/topic/u", "other").drain())
                .containsExactly("still");

        owner.call("UNSUBSCRIBE", "id:2").send("/topic/t", "lost").call("UNSUBSCRIBE", "id:2", ACTIVEMQ);
        assertThat(owner.subscribe("2", "/topic/t", ACTIVEMQ).drain()).isEmpty();
    }

    @Test
    void anOfflineSubscriptionStoresOnlyWhatItsSelectorAccepts() throws IOException {
        named("a").subscribe("1", "/topic/t", ACTIVEMQ, "selector:kind = 'a'").call("DISCONNECT");
        sendKinds("a", "b", "b", "b");
        assertThat(stored()).isOne();

        stopServer();
        startServer();
        sendKinds("b", "a", "b");
        assertThat(stored()).isEqualTo(2);

        Peer back = named("a").subscribe("1", "/topic/t", ACTIVEMQ);
        assertThat(back.drain()).containsExactly("a", "a");
        back.call("DISCONNECT");
        stopServer();
        startServer();
        sendKinds("b");
        assertThat(stored()).as("with the selector gone").isOne();
    }

    @Test
    void whatASelectorDeclinesTakesNoRoomAndIsNotRefused() {
        String[] headers = {ACTIVEMQ, "selector:kind = 'a'", "x-max-length:1", "x-overflow:reject-publish"};
        named("a").subscribe("1", "/topic/t", headers).call("DISCONNECT");
        sendKinds("b", "a", "b");
        assertThat(named("a").subscribe("1", "/topic/t", headers).drain()).containsExactly("a");
    }

    @Test
    void aNamedSubscriptionFollowsItsNewTopic() {
        named("a").subscribe("1", "/topic/old", ACTIVEMQ).call("DISCONNECT");
        Peer peer = named("a").subscribe("1", "/topic/new", ACTIVEMQ);
        assertThat(peer.send("/topic/old", "old").send("/topic/new", "new").drain())
                .containsExactly("new");
    }

    @Test
    void aStreamOffsetReplaysAndThenGoesLive() {
        Peer sender =
                client().subscribe("1", "/topic/a.*").send("/topic/a.1", "1").send("/topic/b", "other");
        Instant between = Instant.now();
        sender.send("/topic/a.2", "2").message();
        String second = sender.message().header("message-id");

        List<Peer> fromFirst = List.of(
                replay("first"),
                replay("timestamp=0"),
                replay("1h"),
                client().subscribe("1", "/topic/a.*?x-stream-offset=first"));
        List<Peer> fromSecond = List.of(replay(second), replay("offset=" + second));
        Peer fromNext = replay("next");
        Peer fromTime = replay(between.minusSeconds(60).toString().replace(":", "\\c"));
        sender.send("/topic/a.3", "3");

        fromFirst.forEach(peer -> assertThat(peer.bodies(3)).containsExactly("1", "2", "3"));
        fromSecond.forEach(peer -> assertThat(peer.bodies(2)).containsExactly("2", "3"));
        assertThat(fromNext.bodies(1)).containsExactly("3");
        fromTime.message();
        assertThat(fromTime.message().header("x-stream-offset")).isEqualTo(second);
    }

    @Test
    void aStreamOffsetThatMakesNoSenseIsRefused() {
        for (String offset : List.of("yesterday", "2027-13-01", "timestamp=999999999999999999")) {
            Peer peer = client().frame("SUBSCRIBE", "id:1", "destination:/topic/t", "x-stream-offset:" + offset);
            assertThat(peer.error().body()).contains("x-stream-offset");
        }
    }

    private void sendKinds(String... kinds) {
        Peer sender = client();
        for (String kind : kinds) {
            sender.send("/topic/t", kind, "kind:" + kind, "persistent:true");
        }
    }

    private long stored() {
        return server.loop().call(broker -> broker.administration().totals().ready());
    }

    private Peer named(String clientId) {
        return client("accept-version:1.2", "client-id:" + clientId);
    }

    private Peer replay(String offset) {
        return client().subscribe("1", "/topic/a.*", "x-stream-offset:" + offset);
    }
}
