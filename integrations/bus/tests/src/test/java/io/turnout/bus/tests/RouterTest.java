package io.turnout.bus.tests;

import static io.turnout.bus.tests.Received.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.bus.BusException;
import io.turnout.bus.vip.Agent;
import io.turnout.bus.vip.AgentSettings;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import io.turnout.bus.vip.VipConnection;
import io.turnout.bus.vip.VipException;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipSource;
import io.turnout.testsupport.Cable;
import io.turnout.testsupport.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;

/** Routers whose agents stall or die, and agents whose router restarts. */
class RouterTest {
    @TempDir
    Path home;

    @AutoClose
    private final Closing closing = new Closing();

    private final Received<BusException> errors = new Received<>();

    @Test
    void aSubscriberThatNeverReadsHarmsNoOther() throws Exception {
        PlatformConfig platform = platform("zmq");
        closing.add(Router.start(platform));
        ZMQ.Socket stalled = closing.add(new ZContext()).createSocket(SocketType.DEALER);
        stalled.setIdentity("stalled".getBytes(UTF_8));
        stalled.setRcvHWM(1);
        stalled.setHandshakeIvl(3000); // JeroMQ now and then sends no greeting, and dials again after this
        stalled.connect(platform.addresses().get(0).toString());
        List.of("", "VIP1", "", "", "pubsub", "subscribe").forEach(stalled::sendMore);
        stalled.send("{\"prefix\": \"\", \"bus\": \"\"}");
        assertThat(stalled.recv()).isEmpty();
        Agent agent = connect(platform, "busy");
        CountDownLatch received = new CountDownLatch(4_000);
        agent.subscribe("t", publication -> received.countDown());

        String payload = "x".repeat(32 * 1024);
        IntStream.range(0, 4_000).forEach(number -> agent.publish("t", payload));

        assertThat(received.await(Received.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .isTrue();
        assertThat(errors.next())
                .hasMessageContaining("stalled")
                .isInstanceOfSatisfying(
                        VipException.class, error -> assertThat(error.code()).isEqualTo(VipException.PEER_FULL));
    }

    @Test
    void whatReachesAListedAgentBeforeItsInboxIsKept() throws InterruptedException {
        PlatformConfig platform = platform("zmq");
        closing.add(Router.start(platform));
        VipConnection late = closing.add(VipConnection.open(platform.agent("late")));
        late.send(VipMessage.of("late", "early", "custom"));
        late.subscribe(VipSource.publications("t"), message -> {}); // a round trip, so the message has come

        Received<String> ids = new Received<>();
        late.subscribe(VipSource.INBOX, message -> ids.add(message.id()));

        assertThat(ids.next()).isEqualTo("early");
    }

    @ParameterizedTest
    @ValueSource(strings = {"zmq", "rmq", "stomp"})
    void agentsOutliveTheirRouter(String bus) {
        PlatformConfig platform = platform(bus);
        Router first = closing.add(Router.start(platform));
        Agent server = connect(platform, "server");
        server.export("echo", call -> call.arg(0));
        first.close();
        closing.add(Router.start(platform));
        Agent client = connect(platform, "client");
        if (bus.equals("zmq")) {
            eventually(() -> client.peers().contains("server"));
        }

        assertThat(client.call("server", "echo", 1).intValue()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"zmq", "rmq", "stomp"})
    void anIdentityInUseIsRefusedAndItsOwnerKeepsIt(String bus) {
        PlatformConfig platform = platform(bus);
        closing.add(Router.start(platform));
        connect(platform, "owner").export("echo", call -> call.arg(0));
        AgentSettings second = platform.agent("owner")
                .withBus(settings -> settings.withTimeout(Duration.ofSeconds(1)).withErrorHandler(errors::add));

        assertThatThrownBy(() -> Agent.connect(second)).isInstanceOf(BusException.class);
        assertThat(connect(platform, "client").call("owner", "echo", 1).intValue())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"zmq", "rmq", "stomp"})
    @Tag("interop") // for its time: a broker's router waits out several heartbeats
    void anAgentThatDiesLeavesThePeerList(String bus) throws IOException {
        PlatformConfig platform = platform(bus);
        closing.add(Router.start(platform));
        String address = platform.addresses().get(0).address().toString();
        Cable cable = closing.add(Addresses.cableTo(address));
        connect(Addresses.platform(home, bus, "site", Addresses.through(cable, address), false), "doomed");
        Agent watcher = connect(platform, "watcher");
        assertThat(watcher.peers()).contains("doomed");

        cable.cut();
        eventually(() -> watcher.peers().equals(Set.of("watcher")));
    }

    private PlatformConfig platform(String bus) {
        String address = bus.equals("zmq")
                ? "tcp://127.0.0.1:" + Ports.free(1)[0]
                : closing.add(new TurnoutBroker()).address(bus.equals("rmq") ? "amqp" : "stomp");
        return Addresses.platform(home, bus, "site", address, false);
    }

    private Agent connect(PlatformConfig platform, String identity) {
        return closing.add(Agent.connect(platform.agent(identity)
                .withBus(bus -> bus.withTimeout(Received.PATIENCE).withErrorHandler(errors::add))));
    }
}
