package io.turnout.bus.zmq;

import io.turnout.bus.BusException;
import io.turnout.bus.internal.RouterDesk;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.VipException;
import io.turnout.bus.vip.VipMessage;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import zmq.io.Metadata;

/** Routes each message that reaches the router's socket. The router's thread alone uses it. */
final class Switchboard {
    private static final int PEER = 1 + Frames.PEER;

    private final Map<String, Peer> peers = new HashMap<>();
    private final FrameSocket socket;
    private final Outbox outbox;
    private final PubSub pubSub;
    private final RouterDesk desk;
    private final @Nullable Gate gate;

    Switchboard(FrameSocket socket, Outbox outbox, PlatformConfig config, List<String> addresses, @Nullable Gate gate) {
        this.socket = socket;
        this.outbox = outbox;
        this.gate = gate;
        pubSub = new PubSub(outbox);
        desk = new RouterDesk(config, addresses, false, this::sendToKnown);
    }

    RouterDesk desk() {
        return desk;
    }

    /** Routes a message, whose first frame is the identity of the connection that brought it. */
    @SuppressWarnings("ReferenceEquality") // one object stands for one connection
    void route(byte[][] frames) {
        String name = Frames.text(frames[0]);
        Metadata connection = socket.connection();
        Peer sender = peers.get(name);
        if (sender != null && sender.connection != connection) {
            drop(sender);
            sender = null;
        }
        if (connection == null) { // the library's notice that the peer has gone
            return;
        }
        if (sender == null) {
            sender = new Peer(name, connection);
            if (gate != null && !gate.permits(connection, name)) {
                outbox.send(sender, error(frames, VipException.FORBIDDEN, "this key may not use that identity"));
                outbox.forget(sender);
                return;
            }
            peers.put(name, sender);
            desk.add(name);
        }
        try {
            dispatch(sender, frames);
        } catch (IllegalArgumentException | BusException e) {
            outbox.send(sender, error(frames, VipException.MALFORMED, Failures.describe(e)));
        }
    }

    private void dispatch(Peer sender, byte[][] frames) {
        if (frames.length == 2 && frames[PEER].length == 0) {
            return; // ZeroMQ's probe
        }
        if (!Frames.isVip(frames, 1)) {
            throw new IllegalArgumentException("a message is at least a peer, VIP1, a user, an id and a subsystem");
        }
        boolean isPubSub = Arrays.equals(frames[1 + Frames.SUBSYSTEM], Frames.PUBSUB);
        if (frames[PEER].length == 0) {
            if (isPubSub) {
                pubSub.handle(sender, frames);
            } else {
                answer(sender, Frames.decode(frames, 1, sender.name));
            }
        } else if (isPubSub && gate != null) { // VOLTTRON's agents would believe the sender that it names
            outbox.send(sender, error(frames, VipException.FORBIDDEN, "publications go through the router"));
        } else {
            forward(sender, frames);
        }
    }

    private void forward(Peer sender, byte[][] frames) {
        String name = Frames.text(frames[PEER]);
        Peer recipient = peers.get(name);
        frames[0] = frames[PEER];
        frames[PEER] = sender.identity;
        frames[1 + Frames.USER] = sender.identity;
        FrameSocket.Outcome outcome = recipient == null ? FrameSocket.Outcome.GONE : outbox.send(recipient, frames);
        if (outcome != FrameSocket.Outcome.SENT) {
            int number = outcome == FrameSocket.Outcome.FULL ? VipException.PEER_FULL : VipException.UNREACHABLE;
            outbox.send(sender, Vip.error(Frames.decode(frames, 1, sender.name), number, name));
        }
    }

    private void answer(Peer sender, VipMessage message) {
        switch (message.subsystem()) {
            case Frames.FLOW -> {
                sender.holding = message.text(0).equals("hold");
                outbox.retry();
            }
            case Vip.AGENT_STOP -> drop(sender);
            default -> desk.answer(message);
        }
    }

    private void drop(Peer peer) {
        peers.remove(peer.name);
        pubSub.forget(peer);
        outbox.forget(peer);
        desk.drop(peer.name);
    }

    private void sendToKnown(VipMessage message) {
        Peer peer = peers.get(message.peer());
        if (peer != null) {
            outbox.send(peer, message);
        }
    }

    private static VipMessage error(byte[][] frames, int number, String text) {
        VipMessage failed = frames.length > Frames.ARGS ? Frames.decode(frames, 1, "") : VipMessage.of("", "", "");
        return Vip.error(failed, number, Frames.text(Frames.bytes(text)), "");
    }
}
