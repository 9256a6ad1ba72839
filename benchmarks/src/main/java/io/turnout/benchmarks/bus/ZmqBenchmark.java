package io.turnout.benchmarks.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.benchmarks.Row;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import io.turnout.bus.vip.VipConnection;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipSource;
import java.util.Arrays;
import org.openjdk.jmh.annotations.Benchmark;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;

/**
 * The zmq plugin, beside JeroMQ sockets that exchange the same frames with the same router. And that router, beside a
 * JeroMQ socket that only passes the frames on and answers: the least that any router built on the library costs.
 */
@Row(name = "Plugin, zmq", peers = "bare", target = 0.9, allocates = true)
@Row(name = "ZeroMQ router", turnout = "bare", peers = "jeromqProxy", target = 1, allocates = true)
@Row(name = "ZeroMQ router, CURVE", turnout = "turnoutCurve", peers = "jeromqProxyCurve", target = 1, allocates = true)
public class ZmqBenchmark extends ZmqTraffic {
    @Benchmark
    public void turnout() throws Exception {
        sendBatch(() -> {
            PlatformConfig platform = withRouter(platform(false));
            own(VipConnection.open(platform.agent("subscriber")))
                    .subscribe(VipSource.publications("psim"), message -> onReceived());
            VipConnection publisher = own(VipConnection.open(platform.agent("publisher")));
            return key -> publisher.send(VipMessage.of("", "", "pubsub", "publish", KEYS[key], ENVELOPE));
        });
    }

    @Benchmark
    public void bare() throws Exception {
        sendBatch(() -> throughDealers(withRouter(platform(false))));
    }

    @Benchmark
    public void turnoutCurve() throws Exception {
        sendBatch(() -> throughDealers(withRouter(platform(true))));
    }

    @Benchmark
    public void jeromqProxy() throws Exception {
        sendBatch(() -> throughDealers(withProxy(platform(false))));
    }

    @Benchmark
    public void jeromqProxyCurve() throws Exception {
        sendBatch(() -> throughDealers(withProxy(platform(true))));
    }

    private PlatformConfig withRouter(PlatformConfig platform) {
        own(Router.start(platform));
        return platform;
    }

    private PlatformConfig withProxy(PlatformConfig platform) {
        ZMQ.Socket socket = socket(SocketType.ROUTER);
        if (platform.authenticates()) {
            socket.setCurveServer(true);
            socket.setCurveSecretKey(key(platform, "keystore", "secret"));
        }
        socket.bind(platform.addresses().get(0).toString());
        byte[] subscriber = "subscriber".getBytes(UTF_8);
        byte[][] answer = frames("request_response", "\1\0\0\0");
        serveUntilClosed(socket, message -> {
            socket.sendMore(message[0]);
            send(socket, answer);
            if (!Arrays.equals(message[0], subscriber)) {
                message[0] = subscriber;
                send(socket, message);
            }
        });
        return platform;
    }
}
