package io.turnout.benchmarks.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.bus.BusSettings;
import io.turnout.bus.spi.Json;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.testsupport.Ports;
import io.turnout.testsupport.Scratch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;

/** {@link Traffic} as VOLTTRON's publications, and the bare JeroMQ sockets that can carry it. */
public abstract class ZmqTraffic extends Traffic {
    static final String ENVELOPE = "{\"bus\":\"\",\"headers\":{},\"message\":\"" + "x".repeat(64) + "\"}";

    private static final int OPERATION = 5;
    private static final int POLL_MS = 100;
    private static final byte[] PUBLISH = "publish".getBytes(UTF_8);

    private volatile boolean closed;

    /** Returns a new platform with the agents {@code publisher} and {@code subscriber}. */
    final PlatformConfig platform(boolean curve) {
        List<BusSettings> address = List.of(BusSettings.of("tcp://127.0.0.1:" + Ports.free(1)[0]));
        PlatformConfig platform =
                new PlatformConfig(own(Scratch.create()).path(), "zmq", "bench", address, curve, Set.of());
        List.of("publisher", "subscriber").forEach(platform::enrol);
        return platform;
    }

    /** Connects two bare sockets to the platform's router. */
    final Sender throughDealers(PlatformConfig platform) {
        ZMQ.Socket publisher = dealer(platform, "publisher");
        ZMQ.Socket subscriber = dealer(platform, "subscriber");
        send(subscriber, frames("subscribe", "{\"prefix\":\"psim\",\"bus\":\"\"}"));
        receive(subscriber, 0);
        serveUntilClosed(subscriber, message -> {
            if (Arrays.equals(message[OPERATION], PUBLISH)) {
                onReceived();
            }
        });
        List<byte[][]> publications =
                Stream.of(KEYS).map(key -> frames("publish", key, ENVELOPE)).toList();
        return key -> {
            send(publisher, publications.get(key));
            for (boolean more = key == 0; more; ) { // the router answers each publication
                more = receive(publisher, ZMQ.DONTWAIT).length > 0;
            }
        };
    }

    final ZMQ.Socket socket(SocketType type) {
        ZMQ.Socket socket = own(own(ZMQ.context(1)).socket(type));
        socket.setHWM(0);
        socket.setLinger(0);
        return socket;
    }

    /** Gives a socket to a thread of its own. */
    final void serveUntilClosed(ZMQ.Socket socket, Consumer<byte[][]> handler) {
        socket.setReceiveTimeOut(POLL_MS);
        Thread reader = new Thread(() -> {
            while (!closed) {
                byte[][] message = receive(socket, 0);
                if (message.length > 0) {
                    handler.accept(message);
                }
            }
        });
        reader.start();
        own(() -> {
            closed = true;
            reader.join();
        });
    }

    /** Returns the {@code public} or {@code secret} key in one of a platform's key files. */
    static byte[] key(PlatformConfig platform, String file, String name) {
        return Base64.getUrlDecoder()
                .decode(Json.read(platform.home().resolve(file)).path(name).asText());
    }

    static byte[][] frames(String... args) {
        return Stream.concat(Stream.of("", "VIP1", "", "p", "pubsub"), Stream.of(args))
                .map(text -> text.getBytes(UTF_8))
                .toArray(byte[][]::new);
    }

    static void send(ZMQ.Socket socket, byte[][] frames) {
        for (int i = 0; i < frames.length; i++) {
            socket.send(frames[i], i + 1 < frames.length ? ZMQ.SNDMORE : 0);
        }
    }

    private ZMQ.Socket dealer(PlatformConfig platform, String identity) {
        ZMQ.Socket socket = socket(SocketType.DEALER);
        socket.setIdentity(identity.getBytes(UTF_8));
        if (platform.authenticates()) {
            String keys = "keystores/" + identity + "/keystore.json";
            socket.setCurveServerKey(key(platform, "keystore", "public"));
            socket.setCurvePublicKey(key(platform, keys, "public"));
            socket.setCurveSecretKey(key(platform, keys, "secret"));
        }
        socket.connect(platform.addresses().get(0).toString());
        return socket;
    }

    /** Returns a message's frames, or none if there is no message. */
    private static byte[][] receive(ZMQ.Socket socket, int flags) {
        List<byte[]> frames = new ArrayList<>();
        for (byte[] frame = socket.recv(flags);
                frame != null;
                frame = socket.hasReceiveMore() ? socket.recv(0) : null) {
            frames.add(frame);
        }
        return frames.toArray(new byte[0][]);
    }
}
