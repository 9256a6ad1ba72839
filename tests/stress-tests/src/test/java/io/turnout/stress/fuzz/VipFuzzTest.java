package io.turnout.stress.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.bus.BusSettings;
import io.turnout.bus.spi.Json;
import io.turnout.bus.vip.Agent;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import io.turnout.testsupport.Ports;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;
import org.zeromq.ZMsg;

/**
 * Each line is a message to a real router, with bars between its frames. The router and an agent behind it must meet no
 * internal error and go on answering, and no publication may pass for another sender's.
 */
class VipFuzzTest extends FuzzTarget {
    private static final String NAME = "fuzzer";

    private InternalErrors errors;
    private Router router;
    private Agent agent;
    private ZContext context;
    private ZMQ.Socket socket;
    private long pings;

    @BeforeAll
    void startPlatform(@TempDir Path home) {
        errors = new InternalErrors();
        String address = "tcp://127.0.0.1:" + Ports.free(1)[0];
        var platform = new PlatformConfig(home, "zmq", "site", List.of(BusSettings.of(address)), false, Set.of());
        router = Router.start(platform);
        agent = Agent.connect(platform.agent("java"));
        agent.export("add", call -> call.arg(0).asInt() + call.arg(1, "b").asInt());
        agent.subscribe("t", publication -> {});
        context = new ZContext();
        socket = context.createSocket(SocketType.DEALER);
        socket.setIdentity(NAME.getBytes(ISO_8859_1));
        socket.setReceiveTimeOut(60_000);
        socket.setHandshakeIvl(3000); // JeroMQ now and then sends no greeting, and dials again after this
        socket.connect(address);
    }

    @AfterAll
    void stopPlatform() {
        context.close();
        agent.close();
        router.close();
        errors.close();
        errors.assertNone();
    }

    @Override
    protected List<byte[]> seeds() {
        return texts("""
                |VIP1||1|pubsub|subscribe|{"prefix":["t","u"],"bus":"","all_platforms":false}
                |VIP1||2|pubsub|publish|t/a|{"bus":"","headers":{},"message":[1,NaN],"sender":"x"}
                |VIP1||3|pubsub|list|{"prefix":"t","bus":"","reverse":true,"subscribed":true}
                |VIP1||4|pubsub|unsubscribe|{"internal":{"prefix":null,"bus":""}}""", """
                |VIP1||1|pubsub|synchronize|connected|{"subscriptions":{"internal":{"":["t"]}}}
                |VIP1||2|flow|hold
                |VIP1||3|pubsub|publish|t|{"bus":"","headers":{"a":"é"},"message":null}
                |VIP1||4|flow|release""", """
                java|VIP1||1|RPC|{"jsonrpc":"2.0","id":1,"method":"add","params":[1,2]}
                java|VIP1||2|RPC|[{"jsonrpc":"2.0","id":"x","method":"add","params":{"*args":[1],"**kwargs":{"b":2}}}]
                java|VIP1||3|RPC|{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":"m","data":{}}}
                java|VIP1||4|error|113|No route|x|RPC""", """
                |VIP1||1|hello|hello
                |VIP1||2|peerlist|list
                |VIP1||3|query|addresses
                nobody|VIP1||4|ping|ping|x""");
    }

    @Override
    protected int quickRuns() {
        return 300;
    }

    @Override
    protected boolean check(byte[] input) {
        new String(input, ISO_8859_1).lines().limit(20).forEach(this::send);
        String id = "last of input " + pings++;
        send("java|VIP1||" + id + "|ping|ping");
        boolean served = false;
        for (List<String> frames = receive(); !frames.contains(id); frames = receive()) {
            assertThat(frames.get(1)).isEqualTo("VIP1");
            served |= !frames.get(4).equals("error");
            if (frames.get(0).isEmpty() && frames.size() > 7 && frames.get(5).equals("publish")) {
                assertThat(Json.read(frames.get(7)).path("sender").asText()).isEqualTo(NAME);
            }
        }
        send("|VIP1|||agentstop");
        errors.assertNone();
        return served;
    }

    private void send(String line) {
        ZMsg message = new ZMsg();
        for (String frame : line.split("\\|", -1)) {
            message.add(frame.getBytes(ISO_8859_1));
        }
        message.send(socket);
    }

    private List<String> receive() {
        ZMsg message = ZMsg.recvMsg(socket);
        assertThat(message).as("an answer in time").isNotNull();
        return message.stream().map(frame -> frame.getString(ISO_8859_1)).toList();
    }
}
