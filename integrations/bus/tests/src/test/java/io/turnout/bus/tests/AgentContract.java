package io.turnout.bus.tests;

import static io.turnout.bus.tests.Received.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Subscription;
import io.turnout.bus.vip.Agent;
import io.turnout.bus.vip.AgentSettings;
import io.turnout.bus.vip.Call;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Publication;
import io.turnout.bus.vip.Router;
import io.turnout.bus.vip.VipConnection;
import io.turnout.bus.vip.VipException;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipSource;
import io.turnout.testsupport.Cable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an agent may count on, on every bus. */
abstract class AgentContract {
    @TempDir
    Path home;

    final Closing closing = new Closing();
    final Received<BusException> errors = new Received<>();
    PlatformConfig platform;

    /** Starts what the bus needs besides a router, and returns the platform. */
    abstract PlatformConfig platform(String instance) throws Exception;

    @BeforeEach
    void startRouter() throws Exception {
        platform = platform(Addresses.unique());
        Router router = closing.add(Router.start(platform));
        if (platform.bus().equals("zmq")) { // on the port that the system picked
            platform = Addresses.platform(
                    home, "zmq", platform.instance(), router.addresses().get(0), platform.authenticates());
        }
    }

    @AfterEach
    void closeAll() throws Exception {
        closing.close();
    }

    AgentSettings settings(String identity) {
        return platform.agent(identity).withBus(this::patient);
    }

    BusSettings patient(BusSettings bus) {
        return bus.withTimeout(Received.PATIENCE).withErrorHandler(errors::add);
    }

    Agent agent(String identity) {
        return agent(identity, bus -> bus);
    }

    Agent agent(String identity, UnaryOperator<BusSettings> change) {
        return closing.add(Agent.connect(settings(identity).withBus(change)));
    }

    @Test
    void prefixesMatchByCharacters() throws Exception {
        Agent agent = agent("reader");
        Received<String> partWord = new Received<>();
        Received<String> dotted = new Received<>();
        Received<String> all = new Received<>();
        agent.subscribe("devices/ca", publication -> partWord.add(publication.topic()));
        agent.subscribe("devices/v1.2/", publication -> dotted.add(publication.topic()));
        agent.subscribe("", publication -> all.add(publication.topic()));
        List<String> topics = List.of(
                "devices/c", "devices/campus/a b", "devices/v1/2/x", "devices/v1.2/x", "devices.cat", "devices/ca");
        Agent writer = agent("writer");
        topics.forEach(topic -> writer.publish(topic, 1));

        assertThat(all.next(6)).isEqualTo(topics);
        assertThat(partWord.next(2)).containsExactly("devices/campus/a b", "devices/ca");
        assertThat(dotted.next()).isEqualTo("devices/v1.2/x");
    }

    @Test
    void aPublicationKeepsItsSenderHeadersAndMessage() throws Exception {
        Received<Publication> received = new Received<>();
        agent("reader").subscribe("t", received::add);
        agent("site.writer-1").publish("t", Map.of("Date", "today"), List.of("Þórður 温度", 7, Double.NaN));

        Publication publication = received.next();
        assertThat(publication.sender()).isEqualTo("site.writer-1");
        assertThat(publication.headers().path("Date").asText()).isEqualTo("today");
        assertThat(publication.message().get(0).asText()).isEqualTo("Þórður 温度");
        assertThat(publication.message().get(1).intValue()).isEqualTo(7);
        assertThat(publication.message().get(2).doubleValue()).isNaN();
    }

    @Test
    void aSlowHandlerLosesNothingAndCanStillCall() throws Exception {
        Agent writer = agent("writer");
        writer.export("echo", call -> call.arg(0));
        Agent reader = agent("reader", bus -> bus.withReceiveBuffer(8));
        CountDownLatch allSent = new CountDownLatch(1);
        Received<Integer> received = new Received<>();
        reader.subscribe("n", publication -> {
            allSent.await();
            int number = publication.message().intValue();
            received.add(
                    number % 500 == 0 ? reader.call("writer", "echo", number).intValue() : number);
        });
        try {
            IntStream.range(0, 1_500).forEach(number -> writer.publish("n", number));
        } finally {
            allSent.countDown();
        }

        assertThat(received.next(1_500))
                .isEqualTo(IntStream.range(0, 1_500).boxed().toList());
    }

    @Test
    void aClosedSubscriptionGetsNoMoreAndAThrowingHandlerHarmsNone() throws Exception {
        Agent agent = agent("solo");
        Received<Publication> closed = new Received<>();
        Received<Integer> open = new Received<>();
        Subscription first = agent.subscribe("t", closed::add);
        agent.subscribe("t", publication -> open.add(10 / publication.message().intValue()));
        first.close();
        agent.publish("t", 0);
        agent.publish("t", 2);

        assertThat(open.next()).isEqualTo(5);
        assertThat(errors.next()).hasMessageContaining("by zero");
        assertThat(closed.isEmpty()).isTrue();
    }

    @Test
    void callsReturnResultsAndErrors() {
        Agent server = agent("server");
        Agent client = agent("client");
        server.export("add", call -> call.arg(0, "a").asInt() + call.arg(1, "b").asInt());
        server.export("who", Call::caller);
        server.export("nothing", call -> null);
        server.export("back", call -> server.call(call.caller(), "name"));
        client.export("name", call -> "温度");

        assertThat(client.call("server", "add", 2, 3).intValue()).isEqualTo(5);
        assertThat(client.callWith("server", "add", Map.of("a", 1, "b", 1), Received.PATIENCE)
                        .intValue())
                .isEqualTo(2);
        assertThat(client.call("server", "who").asText()).isEqualTo("client");
        assertThat(client.call("server", "nothing").isNull()).isTrue();
        assertThat(client.call("server", "back").asText()).isEqualTo("温度");
        assertFails(() -> client.call("server", "add", 2), VipException.METHOD_FAILED, "argument 2 is missing");
        assertFails(() -> client.call("server", "subtract"), VipException.UNKNOWN_METHOD, "subtract");
        assertFails(() -> client.call("absent", "add"), VipException.UNREACHABLE, "absent");
    }

    @Test
    void theRouterKnowsItsPeers() throws Exception {
        Agent first = agent("first");
        Received<String> changes = new Received<>();
        first.onPeerChange((peer, joined) -> changes.add(peer + (joined ? " joined" : " left")));
        Agent second = agent("second");

        assertThat(first.peers()).containsExactly("first", "second");
        assertThat(first.ping("second")).isPositive();
        assertThat(first.ping("")).isPositive();
        assertThat(first.query("instance-name")).isEqualTo(platform.instance());
        assertThat(first.query("no-such-setting")).isEmpty();
        second.close();
        assertThat(changes.next(2)).containsExactly("second joined", "second left");
        assertThat(first.peers()).containsExactly("first");
    }

    @Test
    void anUnknownSubsystemOrBadRpcGetsAnError() throws Exception {
        agent("server");
        VipConnection raw = closing.add(VipConnection.open(settings("raw")));
        Received<VipMessage> answers = new Received<>();
        raw.subscribe(VipSource.INBOX, message -> {
            if (message.id().startsWith("mine")) {
                answers.add(message);
            }
        });

        raw.send(VipMessage.of("", "mine-1", "teleport"));
        assertThat(answers.next())
                .extracting(VipMessage::id, error -> error.text(0))
                .containsExactly("mine-1", "93");
        raw.send(VipMessage.of("server", "mine-2", "RPC", "{not json"));
        assertThat(answers.next().json(0).at("/error/code").intValue()).isEqualTo(-32700);
        assertThat(agent("other").call("server", "inspect").path("methods")).isNotEmpty();
    }

    @Test
    void theRateIsKept() throws Exception {
        Agent agent = agent("paced", bus -> bus.withRate(200));
        long start = System.nanoTime();
        IntStream.range(0, 44).forEach(number -> agent.publish("t", number));

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(200));
    }

    @Test
    void theSocketLimitIsKept() {
        AgentSettings limited = settings("one").withBus(bus -> bus.withSocketLimit(1));
        Agent first = closing.add(Agent.connect(limited));

        assertThatThrownBy(() -> Agent.connect(limited)).hasMessageContaining("socket limit");
        first.close();
        assertThatThrownBy(() -> first.publish("t", 1)).hasMessageContaining("closed");
        assertThat(closing.add(Agent.connect(limited)).isConnected()).isTrue();
    }

    static void assertFails(Runnable action, int code, String text) {
        assertThatThrownBy(action::run)
                .hasMessageContaining(text)
                .isInstanceOfSatisfying(
                        VipException.class, error -> assertThat(error.code()).isEqualTo(code));
    }

    /** What an agent may also count on where the bus can go away. */
    abstract static class OverSockets extends AgentContract {
        @Test
        void afterAnOutageItResubscribesAndSendsWhatWaited() throws Exception {
            AgentSettings direct = settings("roamer");
            String address = direct.bus().address().toString();
            Cable cable = closing.add(Addresses.cableTo(address));
            BusSettings cabled =
                    patient(BusSettings.of(Addresses.through(cable, address))).withSendBuffer(2);
            Agent roamer = closing.add(Agent.connect(direct.withBus(bus -> cabled)));
            roamer.export("echo", call -> call.arg(0));
            Received<Integer> received = new Received<>();
            roamer.subscribe(
                    "t", publication -> received.add(publication.message().intValue()));

            cable.cut();
            assertThat(errors.next()).hasMessageStartingWith("lost");
            roamer.publish("t", 1);
            roamer.publish("t", 2);
            assertThatThrownBy(() -> roamer.publish("t", 3)).hasMessageContaining("send buffer");
            cable.mend();

            assertThat(received.next(2)).containsExactly(1, 2);
            Agent other = agent("other");
            eventually(() -> other.peers().contains("roamer"));
            assertThat(other.call("roamer", "echo", 4).intValue()).isEqualTo(4);
        }
    }
}
