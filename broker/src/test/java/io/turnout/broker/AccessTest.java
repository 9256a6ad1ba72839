package io.turnout.broker;

import static io.turnout.broker.Peer.NONE;
import static io.turnout.broker.Peer.assertRefused;
import static io.turnout.broker.spi.ReplyCode.ACCESS_REFUSED;
import static io.turnout.broker.spi.ReplyCode.NOT_ALLOWED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Login;
import io.turnout.broker.spi.Traffic;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.spi.EngineAccess;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AccessTest {
    private static final SocketAddress HERE = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);
    /** Only compared, never dialled. */
    private static final SocketAddress ELSEWHERE = new InetSocketAddress("192.0.2.1", 1);

    private final User ann = User.of("ann", "secret").onlyIn("/", Permissions.of("^ann", "^(ann|amq.default)", "^ann"));
    private final PropertiesBuilder signed = new PropertiesBuilder();
    private final Rig rig = new Rig(
            engine -> null,
            Rig.MEMORY,
            Users.of(User.guest(), ann, User.named("machine")),
            List.of((login, password) -> login.startsWith("token-") ? login.substring("token-".length()) : null),
            List.of(this::intercept));

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void guestLogsInFromLoopbackAlone() {
        assertThat(rig.broker
                        .authenticate(Login.password("guest", "guest"), HERE)
                        .name())
                .isEqualTo("guest");
        assertThat(rig.broker.authenticate(Login.password("ann", "secret"), ELSEWHERE))
                .isEqualTo(ann);
        assertThat(rig.broker.authenticate(Login.password("token-ann", ""), ELSEWHERE))
                .isEqualTo(ann);
        assertRefused(
                ACCESS_REFUSED, "login", () -> rig.broker.authenticate(Login.password("guest", "guest"), ELSEWHERE));
        assertRefused(
                ACCESS_REFUSED, "login", () -> rig.broker.authenticate(Login.password("token-guest", ""), ELSEWHERE));
        assertRefused(ACCESS_REFUSED, "login", () -> rig.broker.authenticate(Login.password("ann", "Secret"), HERE));
        assertRefused(ACCESS_REFUSED, "login", () -> rig.broker.authenticate(Login.password("token-bob", ""), HERE));
    }

    @Test
    void aRefusalDoesNotSayWhetherTheUserExists() {
        assertThat(Stream.of("ann", "nobody", "machine", "guest")
                        .map(name -> catchThrowable(() -> rig.broker.authenticate(Login.password(name, ""), ELSEWHERE)))
                        .map(Throwable::getMessage)
                        .distinct())
                .singleElement()
                .asString()
                .startsWith("ACCESS_REFUSED");
    }

    @Test
    void aCertificateLogsInAUserWhoExistsAndMayComeFromThere() {
        assertThat(rig.broker
                        .authenticate(Login.certificate("machine"), ELSEWHERE)
                        .name())
                .isEqualTo("machine");
        for (String name : List.of("nobody", "guest", "token-ann")) {
            assertRefused(
                    ACCESS_REFUSED, "certificate", () -> rig.broker.authenticate(Login.certificate(name), ELSEWHERE));
        }
    }

    @Test
    void everyOperationChecksItsPermission() {
        Peer admin = rig.connect().queue("theirs").send("theirs", "private");
        Peer peer = rig.connect(ann).queue("ann.q");
        for (Runnable action : List.<Runnable>of(
                () -> peer.queue("theirs"),
                () -> peer.queue("ann.r", Map.of("x-dead-letter-exchange", "amq.topic")),
                () -> peer.topology.declareExchange(
                        "ann.x", "topic", false, false, false, Map.of("alternate-exchange", "amq.topic")),
                () -> peer.topology.deleteQueue("theirs", false, false),
                () -> peer.topology.purgeQueue("theirs"),
                () -> peer.bind("ann.q", "amq.topic", "#"),
                () -> peer.publish("amq.topic", "k", "body"),
                () -> Peer.publish(peer.session.newTransaction(), "amq.topic", "k", Peer.properties(), "body", 0),
                () -> peer.consume("theirs", 0),
                () -> peer.get("theirs"),
                () -> peer.consumeFrom("ann.q", "first"))) {
            assertRefused(ACCESS_REFUSED, "refused for user 'ann'", action);
        }
        Inbox inbox = new Inbox(rig);
        peer.session.consumeMatching(name -> true, ConsumerOptions.of(true, false, NONE), inbox);
        peer.send("ann.q", "own");
        assertThat(inbox.bodies()).containsExactly("own");
        assertThat(admin.depth("theirs")).isEqualTo(1);
        rig.engine.virtualHost("other");
        assertRefused(NOT_ALLOWED, "refused", () -> new Peer(rig, ann, "other"));
    }

    @Test
    void aHookRewritesWhatGoesOn() {
        Peer peer =
                rig.connect(ann).queue("ann.q").send("ann.q", Peer.properties().header("from", "root"), "body");
        Inbox.Item item = peer.get("ann.q");
        assertThat(item.body()).isEqualTo("body");
        assertThat(item.headers()).containsEntry("from", "ann");
    }

    @Test
    void aPrivateReplyReachesOnlyTheAskerAndNeverTheRing() {
        Peer spy = rig.connect().queue("answers");
        Inbox overheard = spy.consumeNoAck("answers");
        Peer asker = rig.connect();
        Inbox answers = asker.consumeNoAck("answers");
        Peer.publish(asker.session, "amq.topic", "login", Peer.properties(), "password", Traffic.CONFIRM);
        assertThat(answers.bodies()).containsExactly("token");
        assertThat(overheard.bodies()).isEmpty();
        assertThat(asker.confirmed).isEqualTo(1);
        assertThat(((EngineAccess) rig.engine).lastSequence()).isEqualTo(-1);

        asker.client.close();
        overheard.consumer.cancel();
        assertThat(spy.has("answers")).isFalse();
    }

    private boolean intercept(Publication message) {
        if (message.key().contentEquals("login")) {
            message.replyPrivately("answers", new Slice(), Slice.of("token"));
            message.deleteWhenUnused("answers");
            return false;
        }
        message.replaceProperties(
                signed.clear().header("from", message.user().name()).encoded());
        return true;
    }
}
