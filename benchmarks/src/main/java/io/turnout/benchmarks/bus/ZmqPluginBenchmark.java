package io.turnout.benchmarks.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.benchmarks.Row;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;

/** The zmq plugin, beside JeroMQ sockets that exchange the same frames, built beforehand, with the same router. */
@Row(name = "Plugin, zmq", params = "shape=SMALL", target = 0.9, allocates = true)
@Row(name = "Plugin, zmq, 16 KiB", params = "shape=LARGE", target = 0.9, allocates = true)
@Row(name = "Plugin, zmq, one in flight", params = "shape=ONE_AT_A_TIME", allocates = true)
public class ZmqPluginBenchmark extends PluginBenchmark {
    private static final int OPERATION = 5;
    private static final int POLL_MS = 100;
    private static final byte[] PUBLISH = "publish".getBytes(UTF_8);

    private volatile boolean closed;

    @Benchmark
    public void turnout() throws Exception {
        traffic.sendBatch(unused -> Agents.connect(traffic, startPlatform()));
    }

    @Benchmark
    public void jeromq() throws Exception {
        traffic.sendBatch(unused -> {
            PlatformConfig platform = startPlatform();
            ZMQ.Socket publisher = dealer(platform, "publisher");
            subscribe(dealer(platform, "subscriber"));
            List<byte[][]> publications = Stream.of(Traffic.KEYS)
                    .map(key -> frames("publish", key, Agents.envelope(traffic)))
                    .toList();
            return key -> {
                send(publisher, publications.get(key));
                for (boolean more = key == 0; more; ) { // the router answers each publication
                    more = !receive(publisher, ZMQ.DONTWAIT).isEmpty();
                }
            };
        });
    }

    private PlatformConfig startPlatform() {
        PlatformConfig platform = Agents.platform(traffic, false);
        traffic.own(Router.start(platform));
        return platform;
    }

    private ZMQ.Socket dealer(PlatformConfig platform, String identity) {
        ZMQ.Socket socket = traffic.own(traffic.own(ZMQ.context(1)).socket(SocketType.DEALER));
        socket.setHWM(0);
        socket.setLinger(0);
        socket.setHandshakeIvl(1000); // JeroMQ now and then sends no greeting, and dials again after this
        socket.setIdentity(identity.getBytes(UTF_8));
        socket.connect(platform.addresses().get(0).toString());
        return socket;
    }

    private void subscribe(ZMQ.Socket socket) {
        send(socket, frames("subscribe", "{\"prefix\":\"psim\",\"bus\":\"\"}"));
        receive(socket, 0);
        socket.setReceiveTimeOut(POLL_MS);
        Thread reader = new Thread(() -> {
            while (!closed) {
                List<byte[]> message = receive(socket, 0);
                if (!message.isEmpty() && Arrays.equals(message.get(OPERATION), PUBLISH)) {
                    traffic.onReceived();
                }
            }
        });
        reader.start();
        traffic.own(() -> {
            closed = true;
            reader.join();
        });
    }

    private static byte[][] frames(String... args) {
        return Stream.concat(Stream.of("", "VIP1", "", "p", "pubsub"), Stream.of(args))
                .map(text -> text.getBytes(UTF_8))
                .toArray(byte[][]::new);
    }

    private static void send(ZMQ.Socket socket, byte[][] frames) {
        for (int i = 0; i < frames.length; i++) {
            socket.send(frames[i], i + 1 < frames.length ? ZMQ.SNDMORE : 0);
        }
    }

    /** Returns a message's frames, or none if there is no message. */
    private static List<byte[]> receive(ZMQ.Socket socket, int flags) {
        List<byte[]> frames = new ArrayList<>();
        for (byte[] frame = socket.recv(flags);
                frame != null;
                frame = socket.hasReceiveMore() ? socket.recv(0) : null) {
            frames.add(frame);
        }
        return frames;
    }
}
