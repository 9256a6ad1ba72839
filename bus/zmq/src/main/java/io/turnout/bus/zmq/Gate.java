package io.turnout.bus.zmq;

import io.turnout.bus.BusException;
import io.turnout.bus.internal.TextFiles;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Json;
import io.turnout.bus.spi.Threads;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;
import zmq.io.Metadata;

/**
 * The router's ZAP handler. It reads {@code auth.json} at each handshake, so edits take effect at once, and marks each
 * connection that it lets in with its key.
 */
final class Gate {
    private static final Logger LOG = System.getLogger(Gate.class.getName());
    private static final int REQUEST_ID = 1;
    private static final int ADDRESS = 3;
    private static final int MECHANISM = 5;
    private static final int CREDENTIALS = 6;

    /** JeroMQ lets a client overwrite any property whose name it knows, {@code User-Id} included. */
    private final String secretProperty = "X-" + UUID.randomUUID();

    private final Path file;
    private volatile AuthFile auth;

    Gate(Path home) {
        file = AuthFile.in(home);
        auth = AuthFile.read(file);
        Path topics = home.resolve("protected_topics.json");
        try {
            if (Files.exists(topics)
                    && !Json.read(TextFiles.read(topics)).path("write-protect").isEmpty()) {
                throw new BusException("this router does not enforce the protected topics of " + topics);
            }
        } catch (IllegalArgumentException e) {
            throw Failures.of(topics.toString(), e);
        }
    }

    /** Answers handshakes until the context ends. */
    void open(ZMQ.Context context) {
        ZMQ.Socket zap = context.socket(SocketType.REP);
        zap.setLinger(0);
        zap.bind("inproc://zeromq.zap.01");
        Threads.POOL.execute(() -> {
            try (zap) {
                FrameSocket requests = new FrameSocket(zap);
                for (byte[][] request; (request = requests.receive(true)) != null; ) {
                    requests.send(answer(request));
                }
            } catch (ZMQException e) {
                LOG.log(Level.DEBUG, "the router has stopped", e);
            }
        });
    }

    /** Tells whether a connection that was let in may use an identity. */
    boolean permits(Metadata connection, String identity) {
        String client = connection.get(secretProperty);
        if (client == null) {
            return false;
        }
        String[] keyAndAddress = client.split(" ", 2);
        return auth.identitiesOf(keyAndAddress[0], keyAndAddress[1])
                .filter(identities -> identities.test(identity))
                .isPresent();
    }

    private byte[][] answer(byte[][] request) {
        String address = Frames.text(request[ADDRESS]);
        String key = Frames.text(request[MECHANISM]).equals("CURVE") ? KeyPair.encode(request[CREDENTIALS]) : "";
        boolean known = !key.isEmpty() && knows(key, address);
        byte[] name = Frames.bytes(secretProperty);
        byte[] value = Frames.bytes(key + " " + address);
        ByteBuffer metadata = ByteBuffer.allocate(1 + name.length + Integer.BYTES + value.length);
        metadata.put((byte) name.length).put(name).putInt(value.length).put(value);
        return new byte[][] {
            request[0],
            request[REQUEST_ID],
            Frames.bytes(known ? "200" : "400"),
            Frames.bytes(known ? "SUCCESS" : "FAIL"),
            Frames.EMPTY,
            known ? metadata.array() : Frames.EMPTY
        };
    }

    private boolean knows(String key, String address) {
        try {
            auth = AuthFile.read(file);
        } catch (BusException e) {
            LOG.log(Level.ERROR, "refused " + address + ": " + e.getMessage());
            return false;
        }
        if (auth.identitiesOf(key, address).isEmpty()) {
            LOG.log(Level.WARNING, "refused " + address + ": " + file + " does not allow the key " + key);
            return false;
        }
        return true;
    }
}
