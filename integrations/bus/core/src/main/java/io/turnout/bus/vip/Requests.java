package io.turnout.bus.vip;

import io.turnout.bus.BusException;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Failures;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The answers that one agent awaits. Only the peer that was asked can give one. Safe for any thread. */
final class Requests {
    private record Awaited(String peer, CompletableFuture<VipMessage> answer) {}

    // VOLTTRON's router reads every frame as JSON if it can, so an id must not look like a number.
    private final String idPrefix = "t" + Long.toHexString(new Random().nextLong()) + "-";
    private final AtomicLong lastId = new AtomicLong();
    private final Map<String, Awaited> awaited = new ConcurrentHashMap<>();
    private final VipConnection connection;

    Requests(VipConnection connection) {
        this.connection = connection;
    }

    String nextId() {
        return idPrefix + lastId.incrementAndGet();
    }

    VipMessage ask(String peer, String subsystem, Object... args) {
        return ask(
                VipMessage.of(peer, nextId(), subsystem, args),
                connection.settings().timeout());
    }

    VipMessage ask(VipMessage request, Duration timeout) {
        CompletableFuture<VipMessage> answer = new CompletableFuture<>();
        awaited.put(request.id(), new Awaited(request.peer(), answer));
        try {
            connection.send(request);
            String peer = request.peer().isEmpty() ? "the router" : request.peer();
            return Failures.await(answer, "answer to " + request.subsystem() + " from " + peer, timeout);
        } finally {
            awaited.remove(request.id());
        }
    }

    /** Passes an answer or an error to whoever awaits it, and tells whether anyone did. */
    boolean complete(VipMessage answer) {
        Awaited asker = awaited.get(answer.id());
        if (asker == null) {
            return false;
        }
        boolean fromPeer = asker.peer().equals(answer.peer());
        if (answer.subsystem().equals(Vip.ERROR)) {
            return (fromPeer || answer.peer().isEmpty())
                    && asker.answer().completeExceptionally(VipException.from(answer));
        }
        return fromPeer && asker.answer().complete(answer);
    }

    void failAll(BusException cause) {
        awaited.values().forEach(asker -> asker.answer().completeExceptionally(cause));
    }
}
