package io.turnout.benchmarks.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.benchmarks.Row;
import io.turnout.bus.BusSettings;
import io.turnout.bus.vip.AgentSettings;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.Router;
import io.turnout.bus.vip.VipConnection;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipSource;
import io.turnout.testsupport.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;

/** The zmq plugin, beside JeroMQ sockets that exchange the same frames with the same router, unencrypted. */
@Row(name = "Bus plugin, zmq", target = 0.9, allocates = true)
public class ZmqPluginBenchmark extends Traffic {
    private static final String ENVELOPE = "{\"bus\":\"\",\"headers\":{},\"message\":\"" + "x".repeat(64) + "\"}";

    private volatile boolean closed;

    @Benchmark
    public void turnout() throws Exception {
        sendBatch(() -> {
            String address = startRouter();
            connect(address, "subscriber").subscribe(VipSource.publications("psim"), message -> onReceived());
            VipConnection publisher = connect(address, "publisher");
            return () -> publisher.send(VipMessage.of("", "", "pubsub", "publish", KEY, ENVELOPE));
        });
    }

    @Benchmark
    public void bare() throws Exception {
        sendBatch(() -> {
            String address = startRouter();
            ZMQ.Socket publisher = dealer(address, "publisher");
            ZMQ.Socket subscriber = dealer(address, "subscriber");
            send(subscriber, frames("subscribe", "{\"prefix\":\"psim\",\"bus\":\"\"}"));
            receive(subscriber, 0);
            subscriber.setReceiveTimeOut(100);
            Thread reader = new Thread(() -> {
                while (!closed) {
                    if (receive(subscriber, 0) == "publish".length() + KEY.length()) {
                        onReceived();
                    }
                }
            });
            reader.start();
            own(() -> {
                closed = true;
                reader.join();
            });
            byte[][] publication = frames("publish", KEY, ENVELOPE);
            int[] sent = {0};
            return () -> {
                send(publisher, publication);
                for (boolean more = ++sent[0] % 100 == 0; more; ) { // the router answers each publication
                    more = receive(publisher, ZMQ.DONTWAIT) >= 0;
                }
            };
        });
    }

    private String startRouter() {
        List<BusSettings> anyPort = List.of(BusSettings.of("tcp://127.0.0.1:0"));
        Path home = own(Scratch.create()).path();
        return own(Router.start(new PlatformConfig(home, "zmq", "bench", anyPort, false, Set.of())))
                .addresses()
                .get(0);
    }

    private VipConnection connect(String address, String identity) {
        return own(
                VipConnection.open(AgentSettings.of(address, "bench", identity).withoutAuthentication()));
    }

    private ZMQ.Socket dealer(String address, String identity) {
        ZMQ.Socket socket = own(own(ZMQ.context(1)).socket(SocketType.DEALER));
        socket.setIdentity(identity.getBytes(UTF_8));
        socket.setHWM(6_000);
        socket.setLinger(0);
        socket.connect(address);
        return socket;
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

    /** Reads a message, and returns the size of its first two arguments, which tells its kind; -1 if there is none. */
    private static int receive(ZMQ.Socket socket, int flags) {
        if (socket.recv(flags) == null) {
            return -1;
        }
        int size = 0;
        for (int index = 1; socket.hasReceiveMore(); index++) {
            int length = socket.recv(0).length;
            size += index == 5 || index == 6 ? length : 0;
        }
        return size;
    }
}
