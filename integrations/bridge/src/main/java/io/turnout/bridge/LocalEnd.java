package io.turnout.bridge;

import io.turnout.bus.Message;
import io.turnout.engine.Binding;
import io.turnout.engine.Engine;
import io.turnout.engine.Exchange;
import io.turnout.engine.Slice;
import io.turnout.engine.VirtualHost;
import io.turnout.engine.spi.EngineAccess;
import io.turnout.journal.Journal;
import io.turnout.journal.spi.JournalAccess;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The end of a bridge that is in this process. Safe for any thread.
 *
 * @param publishing held from asking for room until the sync, so that two patterns do not count on the same room
 */
record LocalEnd(Engine engine, Journal journal, String exchangeName, Lock publishing) {
    LocalEnd(Engine engine, Journal journal, String exchangeName) {
        this(engine, journal, exchangeName, new ReentrantLock(true));
    }

    /**
     * Returns what keeps a message out for now, if anything does. The counts include it and the unsynced before it.
     *
     * @throws IllegalArgumentException if it is too large for one of its queues, however empty
     */
    @Nullable
    String obstacleTo(Message message, int messages, long bodyBytes) {
        Exchange exchange = exchange();
        if (message.body().length > access().maxBodyBytes()) {
            return null; // publishing refuses it for good, where a queue's limit in bytes would have it wait for ever
        }
        if (!areQueuesOpenSince(access().lastSequence() + 1)) {
            return "the journal has durable queues, and no server is running them";
        }
        for (Binding binding : exchange.explain(
                message.destination().key(), message.properties().headers().toMap())) {
            if (!access().hasRoom(binding, messages, bodyBytes)) {
                checkFits(message, binding);
                return full(binding.destination());
            }
        }
        return null;
    }

    long publish(Message message) {
        return engine.publisher(exchange())
                .draft(message.destination().key())
                .properties(Slice.of(message.encodedProperties()))
                .publish(message.body());
    }

    boolean areQueuesOpenSince(long sequence) {
        return JournalAccess.of(journal).areQueuesOpenSince(sequence);
    }

    boolean isClosing() {
        return access().isClosing();
    }

    static String full(String queue) {
        return "the queue " + queue + " is full";
    }

    /** A queue that takes no message at all is waited for, or every message would be set aside. */
    private void checkFits(Message message, Binding binding) {
        int bytes = message.body().length;
        if (!access().couldEverHold(binding, bytes) && access().couldEverHold(binding, 0)) {
            throw new IllegalArgumentException(
                    "the body is " + bytes + " bytes, more than the queue " + binding.destination() + " can hold");
        }
    }

    /** Looks it up each time, since a client may delete the exchange and declare it again. */
    private Exchange exchange() {
        VirtualHost host = engine.findVirtualHost(VirtualHost.DEFAULT);
        Exchange exchange = host == null ? null : host.findExchange(exchangeName);
        if (exchange == null) {
            throw new IllegalStateException("there is no exchange " + exchangeName);
        }
        return exchange;
    }

    private EngineAccess access() {
        return EngineAccess.of(engine);
    }
}
