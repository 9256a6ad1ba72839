package io.turnout.bus.zmq.internal.router;

import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Json;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.zmq.internal.zmtp.Frames;
import io.turnout.bus.zmq.internal.zmtp.ZmtpConnection;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;

/** One connection's agent, as its router knows it. The router's thread alone uses it. */
final class Peer {
    final String name;
    final byte[] identity;
    /** Whether its key may use this name. */
    final boolean permitted;

    final PeerQueue sendQueue;
    /** What replaces the opening brace of this peer's envelopes. */
    final byte[] senderField;

    final Set<PrefixSubscriptions.PrefixSubscription> subscriptions = new HashSet<>();
    long lastPublication;

    Peer(String name, boolean permitted, ZmtpConnection connection, ScheduledExecutorService loop) {
        this.name = name;
        this.permitted = permitted;
        sendQueue = new PeerQueue(connection, loop);
        identity = Frames.bytes(name);
        senderField = Frames.bytes("{\"sender\":" + Json.write(name) + ",");
    }

    /** Sends a message of the router's own, unless too much waits already. */
    void tell(VipMessage message) {
        byte[][] frames = Frames.encode(message);
        frames[Frames.PEER] = Frames.EMPTY;
        if (!message.subsystem().equals(Vip.PEERLIST) && !message.subsystem().equals(Vip.ERROR)) {
            frames[Frames.USER] = identity;
        }
        sendQueue.send(frames);
    }
}
