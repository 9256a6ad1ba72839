package io.turnout.bus.embedded;

import io.turnout.bus.BusException;
import io.turnout.bus.Message;
import io.turnout.engine.Exchange;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What an engine lacks to act as queues, in one virtual host: exclusive names, and a place for messages until their
 * queue has a subscriber. A queue with subscribers is a binding on the nameless exchange.
 */
final class Queues {
    static final int MAX_HELD = 10_000;

    private final Set<String> exclusiveNames = ConcurrentHashMap.newKeySet();
    private final Map<String, Queue<Message>> held = new HashMap<>();
    private int heldCount;

    boolean claim(String name) {
        return exclusiveNames.add(name);
    }

    void release(String name) {
        exclusiveNames.remove(name);
    }

    /** Keeps a message if its queue has no subscriber, or older messages still wait; tells whether it did. */
    synchronized boolean hold(Message message, Exchange nameless) {
        String name = message.destination().key();
        if (!held.containsKey(name)
                && (message.destination().isReplyQueue()
                        || !nameless.explain(name).isEmpty())) {
            return false;
        }
        if (heldCount == MAX_HELD) {
            throw new BusException("queue " + name + " has no subscriber, and " + MAX_HELD + " messages already wait");
        }
        heldCount++;
        return held.computeIfAbsent(name, key -> new ArrayDeque<>()).add(message);
    }

    /** Removes a queue's oldest held message. Once there is none, later ones are no longer held behind it. */
    synchronized @Nullable Message nextHeld(String name) {
        Queue<Message> messages = held.get(name);
        if (messages == null || messages.isEmpty()) {
            held.remove(name);
            return null;
        }
        heldCount--;
        return messages.remove();
    }
}
