package io.turnout.bus.zmq.internal.router;

import io.turnout.bus.BusException;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.internal.router.RouterSubsystems;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.vip.PlatformConfig;
import io.turnout.bus.vip.VipException;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipReplies;
import io.turnout.bus.zmq.internal.zmtp.Frames;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Routes each message that reaches the router. The router's thread alone uses it. */
final class MessageRouter {
    private final Map<String, Peer> peers = new HashMap<>();
    private final PubSub pubSub = new PubSub();
    private final RouterSubsystems subsystems;
    private final boolean authenticates;

    MessageRouter(PlatformConfig config, List<String> addresses, @Nullable Authenticator authenticator) {
        authenticates = authenticator != null;
        subsystems = new RouterSubsystems(config, addresses, false, this::sendToKnown);
        if (authenticator != null) {
            subsystems.addFact("serverkey", authenticator.keys.publicKey());
        }
    }

    /** Routes a message. A peer takes its name with its first one, so a key that may not use a name never holds it. */
    void route(Peer sender, byte[][] frames) {
        if (!sender.permitted) {
            sender.tell(error(frames, VipException.FORBIDDEN, "this key may not use that identity"));
            return;
        }
        Peer holder = peers.putIfAbsent(sender.name, sender);
        if (holder == null) {
            subsystems.add(sender.name);
        } else if (!holder.equals(sender)) {
            sender.tell(error(frames, VipException.FORBIDDEN, "that identity is in use"));
            return;
        }
        try {
            dispatch(sender, frames);
        } catch (IllegalArgumentException | BusException e) {
            sender.tell(error(frames, VipException.MALFORMED, Failures.describe(e)));
        }
    }

    void drop(Peer peer) {
        if (peers.remove(peer.name, peer)) {
            pubSub.forget(peer);
            peer.sendQueue.discardPublications();
            subsystems.drop(peer.name);
        }
    }

    private void dispatch(Peer sender, byte[][] frames) {
        boolean toRouter = frames[Frames.PEER].length == 0;
        if (frames.length == 1 && toRouter) {
            return; // ZeroMQ's probe
        }
        if (!Frames.isVip(frames)) {
            throw new IllegalArgumentException("a message is at least a peer, VIP1, a user, an id and a subsystem");
        }
        if (Frames.mayBeJson(frames[Frames.SUBSYSTEM])) {
            throw new IllegalArgumentException("a subsystem's name has no quote, bracket or brace");
        }
        boolean isPubSub = Arrays.equals(frames[Frames.SUBSYSTEM], Frames.PUBSUB);
        if (toRouter && isPubSub) {
            pubSub.handle(sender, frames);
        } else if (toRouter) {
            answer(sender, Frames.decode(frames, sender.name));
        } else if (isPubSub && authenticates) { // VOLTTRON's agents would believe the sender that it names
            sender.tell(error(frames, VipException.FORBIDDEN, "publications go through the router"));
        } else {
            forward(sender, frames);
        }
    }

    private void forward(Peer sender, byte[][] frames) {
        String name = Frames.text(frames[Frames.PEER]);
        Peer recipient = peers.get(name);
        frames[Frames.PEER] = sender.identity;
        frames[Frames.USER] = sender.identity;
        if (recipient == null || !recipient.sendQueue.send(frames)) {
            int number = recipient == null ? VipException.UNREACHABLE : VipException.PEER_FULL;
            sender.tell(VipReplies.error(Frames.decode(frames, sender.name), number, name));
        }
    }

    private void answer(Peer sender, VipMessage message) {
        switch (message.subsystem()) {
            case Frames.FLOW -> sender.sendQueue.hold(message.text(0).equals("hold"));
            case Vip.AGENT_STOP -> drop(sender);
            default -> subsystems.answer(message);
        }
    }

    private void sendToKnown(VipMessage message) {
        Peer peer = peers.get(message.peer());
        if (peer != null) {
            peer.tell(message);
        }
    }

    private static VipMessage error(byte[][] frames, int number, String text) {
        VipMessage failed = frames.length >= Frames.ARGS ? Frames.decode(frames, "") : VipMessage.of("", "", "");
        return VipReplies.error(failed, number, Frames.text(Frames.bytes(text)), "");
    }
}
