package io.turnout.bus.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.bus.vip.Agent;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import io.turnout.bus.vip.VipConnection;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipSource;
import io.turnout.testsupport.Ports;
import io.turnout.testsupport.Program;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.zeromq.ZMQ;
import org.zeromq.ZMsg;

/** The frames of the ZeroMQ router and of an agent, as libzmq and JeroMQ see them. */
@Tag("interop")
class ZmqWireTest {
    /** Around the sizes at which a header grows, with and without CURVE, and a cipher's block ends. */
    private static final List<Integer> LENGTHS = List.of(0, 1, 222, 223, 255, 256, 4_000_000, 31, 32);

    private final String address = "tcp://127.0.0.1:" + Ports.free(1)[0];

    @TempDir
    Path home;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void pythonSpeaksVipToTheRouterAndAnAgent(boolean curve) {
        PlatformConfig platform = platform(curve);
        try (Router unused = Router.start(platform);
                Agent agent = Agent.connect(platform.agent("java"))) {
            agent.export("add", call -> call.arg(0).asInt() + call.arg(1, "b").asInt());

            assertThat(Program.python(getClass(), "vip.py", address, curve ? home : "")
                            .output())
                    .isEqualTo("ok\n");
            assertThat(agent.ping("")).isPositive();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anAgentSpeaksToALibzmqRouter(boolean curve) throws InterruptedException {
        PlatformConfig platform = platform(curve);
        try (Program mirror = Program.python(getClass(), "mirror.py", address, curve ? home : "")) {
            mirror.awaitLine("ready");
            assertEchoes(platform);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void jeroMqSpeaksToTheRouter(boolean curve) {
        PlatformConfig platform = platform(curve);
        try (Router unused = Router.start(platform);
                JeroMq jeroMq = new JeroMq(platform)) {
            ZMQ.Socket dealer = jeroMq.dealer("one", "one");
            for (int length : LENGTHS) {
                String text = "x".repeat(length);
                assertThat(JeroMq.ping(dealer, text)).containsExactly("", "VIP1", "one", "1", "ping", "pong", text);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anAgentSpeaksToAJeroMqRouter(boolean curve) throws InterruptedException {
        PlatformConfig platform = platform(curve);
        try (JeroMq jeroMq = new JeroMq(platform)) {
            ZMQ.Socket router = jeroMq.router();
            Thread mirror = new Thread(() -> mirrorUntilGoodbye(router));
            mirror.start();
            assertEchoes(platform);
            mirror.join();
        }
    }

    private PlatformConfig platform(boolean curve) {
        PlatformConfig platform = Addresses.platform(home, "zmq", "site", address, curve);
        List.of("java", "one", "two").forEach(platform::enrol);
        return platform;
    }

    /** Expects a router that sends each message back, with its sender's identity appended. */
    private static void assertEchoes(PlatformConfig platform) throws InterruptedException {
        try (VipConnection agent = VipConnection.open(platform.agent("java"))) {
            Received<List<String>> echoes = new Received<>();
            agent.subscribe(VipSource.INBOX, echo -> echoes.add(List.of(echo.text(0), echo.text(1))));
            for (int length : LENGTHS) {
                agent.send(VipMessage.of("peer", "1", "custom", "x".repeat(length)));
                assertThat(echoes.next()).isEqualTo(List.of("x".repeat(length), "java"));
            }
        }
    }

    /** An agent pings its router as it leaves. */
    private static void mirrorUntilGoodbye(ZMQ.Socket router) {
        for (boolean leaving = false; !leaving; ) {
            ZMsg message = ZMsg.recvMsg(router);
            leaving = message.getLast().streq("ping");
            message.add(message.getFirst().duplicate());
            message.send(router);
        }
    }
}
