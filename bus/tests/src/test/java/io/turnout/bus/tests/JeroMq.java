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

    ZMQ.Socket dealer(String keyOwner, String identity) {
        ZMQ.Socket socket = socket(SocketType.DEALER);
        if (platform.authenticates()) {
            String keys = "keystores/" + keyOwner + "/keystore.json";
            socket.setCurveServerKey(key("keystore", "public"));
            socket.setCurvePublicKey(key(keys, "public"));
            socket.setCurveSecretKey(key(keys, "secret"));
        }
        socket.setHandshakeIvl(3000); // JeroMQ now and then sends no greeting, and dials again after this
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
        ZMsg.newStringMsg("", "VIP1", "", "1", "ping", "ping", text).send(dealer);
        return ZMsg.recvMsg(dealer).stream()
                .map(frame -> frame.getString(StandardCharsets.UTF_8))
                .toList();
    }

    @Override
    public void close() {
        context.close();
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
