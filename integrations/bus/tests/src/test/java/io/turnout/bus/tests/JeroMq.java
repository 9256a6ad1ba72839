package io.turnout.bus.tests;

import io.turnout.bus.spi.Json;
import io.turnout.bus.vip.PlatformConfig;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;
import org.zeromq.ZMsg;

/** JeroMQ's sockets at a platform's address, with its keys if it authenticates. */
final class JeroMq implements AutoCloseable {
    private final ZContext context = new ZContext();
    private final PlatformConfig platform;

    JeroMq(PlatformConfig platform) {
        this.platform = platform;
    }

    /** Dials until the router answers. One JeroMQ socket in 25 never sends its greeting, and some never dial again. */
    ZMQ.Socket dealer(String keyOwner, String identity) {
        for (int tries = 0; tries < 10; tries++) {
            ZMQ.Socket socket = dial(keyOwner, identity);
            socket.setReceiveTimeOut(3000);
            if (answerToPing(socket, "") != null) {
                socket.setReceiveTimeOut((int) Received.PATIENCE.toMillis());
                return socket;
            }
            socket.close();
        }
        throw new AssertionError("the router has not answered " + identity);
    }

    private ZMQ.Socket dial(String keyOwner, String identity) {
        ZMQ.Socket socket = socket(SocketType.DEALER);
        if (platform.authenticates()) {
            String keys = "keystores/" + keyOwner + "/keystore.json";
            socket.setCurveServerKey(key("keystore", "public"));
            socket.setCurvePublicKey(key(keys, "public"));
            socket.setCurveSecretKey(key(keys, "secret"));
        }
        socket.setLinger(0);
        socket.setIdentity(identity.getBytes(StandardCharsets.UTF_8));
        socket.connect(platform.addresses().get(0).toString());
        return socket;
    }

    ZMQ.Socket router() {
        ZMQ.Socket socket = socket(SocketType.ROUTER);
        if (platform.authenticates()) {
            socket.setCurveServer(true);
            socket.setCurveSecretKey(key("keystore", "secret"));
        }
        socket.bind(platform.addresses().get(0).toString());
        return socket;
    }

    /** Pings the router, and returns the frames of its answer. */
    static List<String> ping(ZMQ.Socket dealer, String text) {
        return answerToPing(dealer, text).stream()
                .map(frame -> frame.getString(StandardCharsets.UTF_8))
                .toList();
    }

    @Override
    public void close() {
        context.close();
    }

    private static ZMsg answerToPing(ZMQ.Socket dealer, String text) {
        ZMsg.newStringMsg("", "VIP1", "", "1", "ping", "ping", text).send(dealer);
        return ZMsg.recvMsg(dealer);
    }

    private ZMQ.Socket socket(SocketType type) {
        ZMQ.Socket socket = context.createSocket(type);
        socket.setReceiveTimeOut((int) Received.PATIENCE.toMillis());
        return socket;
    }

    private byte[] key(String file, String name) {
        return Base64.getUrlDecoder()
                .decode(Json.read(platform.home().resolve(file)).path(name).asText());
    }
}
