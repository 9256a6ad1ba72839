package io.turnout.bus.zmq;

import io.turnout.bus.spi.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import zmq.io.Metadata;

/** An agent as its router knows it, and what waits for it. The router's thread alone uses it. */
final class Peer {
    final String name;
    final byte[] identity;
    final @Nullable Metadata connection;

    /** What replaces the opening brace of this peer's envelopes. */
    final byte[] senderField;

    final Set<PubSub.Interest> interests = new HashSet<>();
    final Queue<byte[][]> messages = new ArrayDeque<>();
    final Queue<byte[][]> publications = new ArrayDeque<>();

    /** Answers to publishers that wait until {@link #publications} is empty, which slows those to this peer's pace. */
    final List<Runnable> deferredAnswers = new ArrayList<>();

    long waitingBytes;
    long behindSinceNanos;
    boolean holding;
    long lastPublication;

    Peer(String name, @Nullable Metadata connection) {
        this.name = name;
        this.connection = connection;
        identity = Frames.bytes(name);
        senderField = Frames.bytes("{\"sender\":" + Json.write(name) + ",");
    }
}
