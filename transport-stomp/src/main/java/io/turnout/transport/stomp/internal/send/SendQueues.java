package io.turnout.transport.stomp.internal.send;

import io.turnout.broker.spi.Topology;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.engine.Slice;
import io.turnout.transport.stomp.internal.destination.Destination;
import io.turnout.transport.stomp.internal.destination.QueueHeaders;
import io.turnout.transport.stomp.internal.frame.Headers;

/** Creates the queue of a SEND to {@code /queue/}, or checks that it has the arguments which the frame asks for. */
final class SendQueues {
    private static final int REMEMBERED = 64;

    private final Topology topology;
    private final Slice slice = new Slice();

    /** Hashes of the declarations that have passed. Clients repeat them on each SEND, and a declaration makes garbage. */
    private long[] passed = {};

    SendQueues(Topology topology) {
        this.topology = topology;
    }

    void prepare(Slice queue, StompFrame frame) {
        if (!topology.hasRecipient(queue)) {
            declare(queue, frame);
            return;
        }
        long arguments = hashOfArguments(frame);
        if (arguments == 0 || !topology.hasQueue(queue)) {
            return;
        }
        if (passed.length == 0) {
            passed = new long[REMEMBERED];
        }
        long declaration = hash(arguments, queue);
        int slot = Math.floorMod(declaration, REMEMBERED);
        if (passed[slot] != declaration) {
            declare(queue, frame);
            passed[slot] = declaration;
        }
    }

    private void declare(Slice queue, StompFrame frame) {
        QueueHeaders.declareQueue(topology, Destination.decode(queue), new Headers(frame));
    }

    /** Returns 0 if there are none. */
    private long hashOfArguments(StompFrame frame) {
        long hash = 0;
        for (int index = 0; index < frame.headerCount(); index++) {
            if (frame.known(index) == null && QueueHeaders.isArgument(frame.name(index, slice))) {
                hash = hash(hash, slice);
                hash = hash(hash, frame.value(index, slice));
            }
        }
        return hash;
    }

    private static long hash(long seed, Slice bytes) {
        long hash = seed;
        for (int at = 0; at < bytes.length(); at++) {
            hash = 257 * hash + bytes.getByte(at);
        }
        return hash;
    }
}
