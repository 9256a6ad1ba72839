package io.turnout.engine.internal.publish;

import io.turnout.engine.Claim;
import io.turnout.engine.Engine;
import io.turnout.engine.Event;
import io.turnout.engine.Exchange;
import io.turnout.engine.Requester;
import io.turnout.engine.Slice;
import io.turnout.engine.VirtualHost;
import io.turnout.engine.internal.ring.RoomWaiter;
import io.turnout.engine.internal.route.ExchangeNode;
import io.turnout.engine.properties.PropertiesBuilder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;

/** An engine's open requests, and the one subscription in each virtual host that takes their replies. */
public final class Requests {
    private final Engine engine;
    private final Senders senders;
    private final ScheduledExecutorService timer;
    private final Map<VirtualHost, String> replyKeys = new HashMap<>();
    private final Map<String, CompletableFuture<Event>> open = new ConcurrentHashMap<>();
    private final AtomicLong lastId = new AtomicLong();

    public Requests(Engine engine, Senders senders, ScheduledExecutorService timer) {
        this.engine = engine;
        this.senders = senders;
        this.timer = timer;
    }

    public synchronized Requester requester(Exchange exchange) {
        ExchangeNode to = senders.topology().own(exchange);
        String replyKey = replyKeys.computeIfAbsent(to.virtualHost(), this::listenForReplies);
        return (key, body, timeout) -> request(to, key.toString(), body, timeout, replyKey);
    }

    /** Fails what is still open. Nothing can be published any more. */
    public void close() {
        open.values().forEach(Requests::failAsClosed);
    }

    private String listenForReplies(VirtualHost virtualHost) {
        String replyKey = "turnout.reply." + UUID.randomUUID();
        engine.subscription(replyKey)
                .name("replies")
                .exchange(virtualHost.exchange(""))
                .start(this::onReply);
        return replyKey;
    }

    private CompletableFuture<Event> request(
            ExchangeNode to, String key, byte[] body, Duration timeout, String replyKey) {
        String id = Long.toString(lastId.incrementAndGet());
        PendingEvent claim = senders.current().draft(to, key, false);
        claim.properties(new PropertiesBuilder().replyTo(replyKey).correlationId(id));
        claim.claimWith(body);
        if (claim.destinationCount() == 0) {
            claim.discard();
            return CompletableFuture.failedFuture(new IllegalStateException("no binding matches '" + key + "'"));
        }
        CompletableFuture<Event> reply = new CompletableFuture<>();
        open.put(id, reply);
        try {
            Future<?> alarm = timer.schedule(
                    () -> reply.completeExceptionally(new TimeoutException("no reply to '" + key + "' in " + timeout)),
                    TimeUnit.NANOSECONDS.convert(timeout),
                    TimeUnit.NANOSECONDS);
            Future<?> unused = reply.whenComplete((event, error) -> {
                open.remove(id);
                alarm.cancel(false);
            });
            send(claim, reply);
        } catch (IllegalStateException refused) {
            reply.completeExceptionally(refused);
        }
        return reply;
    }

    /** Waits for room in the ring no longer than the request lives. */
    private void send(Claim claim, Future<?> reply) {
        if (senders.handlers().isInside()) {
            claim.commit();
            return;
        }
        IdleStrategy backoff = new BackoffIdleStrategy();
        while (!claim.tryCommit()) {
            RoomWaiter.checkNotInterrupted();
            backoff.idle();
            if (reply.isDone()) {
                return;
            }
        }
    }

    private void onReply(Event reply) {
        Slice id = reply.properties().correlationId();
        CompletableFuture<Event> waiting = id == null ? null : open.get(id.toString());
        if (waiting != null) {
            waiting.complete(reply.copy());
        }
    }

    private static void failAsClosed(CompletableFuture<Event> reply) {
        reply.completeExceptionally(new IllegalStateException("the engine closed before a reply came"));
    }
}
