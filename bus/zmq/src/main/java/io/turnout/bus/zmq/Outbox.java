package io.turnout.bus.zmq;

import io.turnout.bus.internal.Vip;
import io.turnout.bus.vip.VipMessage;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Sends the router's messages, and keeps those that a peer cannot take yet, so that the router never waits. The
 * router's thread alone uses it.
 */
final class Outbox {
    static final long MAX_WAITING_BYTES = 64 * 1024 * 1024;
    private static final int FRAME_OVERHEAD_BYTES = 24;

    /** How long a subscriber that is behind may slow publishers down. */
    private static final long PATIENCE_NS = TimeUnit.SECONDS.toNanos(1);

    private final FrameSocket socket;
    private final Set<Peer> behind = new LinkedHashSet<>();

    Outbox(FrameSocket socket) {
        this.socket = socket;
    }

    /** Sends frames that start with the peer's identity. */
    FrameSocket.Outcome send(Peer to, byte[][] frames) {
        return sendOrKeep(to, frames, to.messages, false);
    }

    FrameSocket.Outcome publish(Peer to, byte[][] frames) {
        return sendOrKeep(to, frames, to.publications, to.holding);
    }

    /** Sends a message of the router's own, as far as the peer can be reached. */
    void send(Peer to, VipMessage message) {
        byte[][] frames = Frames.encode(message);
        byte[][] addressed = new byte[frames.length + 1][];
        System.arraycopy(frames, 0, addressed, 1, frames.length);
        addressed[0] = to.identity;
        addressed[1 + Frames.PEER] = Frames.EMPTY;
        if (!message.subsystem().equals(Vip.PEERLIST) && !message.subsystem().equals(Vip.ERROR)) {
            addressed[1 + Frames.USER] = to.identity;
        }
        send(to, addressed);
    }

    /** Tells whether publishers should wait for this peer. */
    boolean isWorthAwaiting(Peer peer) {
        return !peer.publications.isEmpty() && System.nanoTime() - peer.behindSinceNanos < PATIENCE_NS;
    }

    /** Returns how soon to {@link #retry}, or {@code idleMillis} if there is no hurry. */
    int millisToRetry(int idleMillis) {
        return behind.isEmpty() ? idleMillis : behind.stream().anyMatch(this::isWorthAwaiting) ? 1 : 10;
    }

    void retry() {
        if (behind.isEmpty()) {
            return;
        }
        for (Peer peer : List.copyOf(behind)) {
            drain(peer, peer.messages);
            if (!peer.holding) {
                drain(peer, peer.publications);
            }
            if (peer.waitingBytes == 0) {
                behind.remove(peer);
            }
            if (!isWorthAwaiting(peer)) {
                answerPublishers(peer);
            }
        }
    }

    void forget(Peer peer) {
        behind.remove(peer);
        answerPublishers(peer);
    }

    private FrameSocket.Outcome sendOrKeep(Peer to, byte[][] frames, Queue<byte[][]> queue, boolean held) {
        if (queue.isEmpty() && !held) {
            FrameSocket.Outcome outcome = socket.send(frames);
            if (outcome != FrameSocket.Outcome.FULL) {
                return outcome;
            }
        }
        // An empty queue takes any one message, so a subscriber that is far behind can still be called.
        if (!queue.isEmpty() && to.waitingBytes + size(frames) > MAX_WAITING_BYTES) {
            return FrameSocket.Outcome.FULL;
        }
        if (to.publications.isEmpty()) {
            to.behindSinceNanos = System.nanoTime();
        }
        queue.add(frames);
        to.waitingBytes += size(frames);
        behind.add(to);
        return FrameSocket.Outcome.SENT;
    }

    private void drain(Peer peer, Queue<byte[][]> queue) {
        while (!queue.isEmpty() && socket.send(queue.element()) != FrameSocket.Outcome.FULL) {
            peer.waitingBytes -= size(queue.remove());
        }
    }

    private static void answerPublishers(Peer peer) {
        peer.deferredAnswers.forEach(Runnable::run);
        peer.deferredAnswers.clear();
    }

    private static long size(byte[][] frames) {
        long bytes = 0;
        for (byte[] frame : frames) {
            bytes += frame.length + FRAME_OVERHEAD_BYTES;
        }
        return bytes;
    }
}
