package io.turnout.bus.zmq.internal.agent;

import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.BusTimeoutException;
import io.turnout.bus.Subscription;
import io.turnout.bus.internal.Vip;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Inbox;
import io.turnout.bus.spi.Link;
import io.turnout.bus.vip.AgentSettings;
import io.turnout.bus.vip.VipMessage;
import io.turnout.bus.vip.VipSource;
import io.turnout.bus.zmq.internal.zmtp.Frames;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** An agent's session with a ZeroMQ router, ours or VOLTTRON's. */
public final class ZmqLink implements Link<VipSource, VipMessage>, Dealer.Listener {
    /** How many messages may be unsent, or published and not yet answered. */
    private static final int WINDOW = 1_000;

    private static final byte[] PUBLICATION_ID = Frames.bytes("p");
    private static final Duration FIRST_HELLO = Duration.ofSeconds(1);

    private final BusSettings settings;
    private final String identity;
    private final Dealer dealer;
    private final InboxDispatcher inboxes;
    private final Semaphore window = new Semaphore(WINDOW);
    private final Runnable openWindow = window::release;
    private final AtomicLong lastId = new AtomicLong();
    private final Map<String, CompletableFuture<Void>> awaited = new ConcurrentHashMap<>();
    private final Object subscribing = new Object();

    private ZmqLink(AgentSettings agent) throws IOException {
        settings = agent.bus();
        identity = agent.identity();
        dealer = new Dealer(agent, this);
        inboxes = new InboxDispatcher(
                settings, wish -> dealer.send(Frames.encode(VipMessage.of("", "", Frames.FLOW, wish)), () -> {}));
    }

    public static ZmqLink open(AgentSettings agent, Consumer<Throwable> onLost) throws IOException {
        // VOLTTRON's router ignores a connection while it has one of that identity, which may be only just closing.
        Duration left = agent.bus().timeout();
        for (Duration next = FIRST_HELLO; !left.isNegative() && !left.isZero(); next = next.multipliedBy(2)) {
            Duration patience = Collections.min(List.of(next, left));
            left = left.minus(patience);
            ZmqLink link = new ZmqLink(agent);
            var unusedEnd = link.dealer.ended().thenAccept(link::failAll);
            link.dealer.connect();
            try {
                Failures.await(link.ask(Vip.HELLO, "hello"), "welcome", patience);
                var unusedLoss = link.dealer.ended().thenAccept(onLost);
                return link;
            } catch (BusException e) {
                link.dealer.close();
                if (!(e instanceof BusTimeoutException)) {
                    throw new IOException(e);
                }
            }
        }
        throw new IOException(
                "the router does not answer " + agent.identity() + ": is that identity in use, or its key unknown?");
    }

    @Override
    public void send(VipMessage message) throws IOException {
        byte[][] frames = Frames.encode(message);
        boolean published = isPublication(message);
        if (published) {
            frames[Frames.ID] = PUBLICATION_ID;
        }
        enterWindow();
        dealer.send(frames, published ? () -> {} : openWindow);
    }

    @Override
    public CompletableFuture<Void> sendConfirmed(VipMessage message) throws IOException {
        if (!isPublication(message)) {
            throw new UnsupportedOperationException("a ZeroMQ router confirms only publications");
        }
        Frames.encode(message); // refuses it before it takes a place in the window
        enterWindow();
        return ask(Vip.PUBSUB, message.args().toArray()).whenComplete((done, failure) -> window.release());
    }

    @Override
    public Subscription subscribe(VipSource source, Inbox<VipMessage> inbox) throws IOException {
        if (source.kind() != VipSource.Kind.PUBLICATIONS) {
            InboxDispatcher.Reading reading = inboxes.add(source, inbox);
            dealer.wake();
            return () -> inboxes.remove(reading);
        }
        synchronized (subscribing) {
            InboxDispatcher.Reading reading = inboxes.add(source, inbox);
            try {
                Map<String, Object> wanted = Map.of("prefix", source.prefix(), "bus", "", "all_platforms", false);
                Failures.await(ask(Vip.PUBSUB, "subscribe", wanted), "answer from the router", settings.timeout());
            } catch (BusException e) {
                unsubscribe(reading);
                throw new IOException(e);
            }
            return () -> unsubscribe(reading);
        }
    }

    @Override
    public void close() {
        try {
            // The answer shows that the router has all that went before. Nothing may follow the goodbye.
            Failures.await(ask(Vip.PING, "ping"), "answer from the router", settings.timeout());
            dealer.send(Frames.encode(VipMessage.of("", "", Vip.AGENT_STOP, identity)), () -> {});
        } catch (BusException e) {
            if (!dealer.ended().isDone()) {
                settings.report(Failures.of(settings + " did not take leave in good order", e));
            }
        }
        dealer.close();
    }

    @Override
    public void onFrames(byte[][] frames) {
        if (!Frames.isVip(frames)) {
            return;
        }
        boolean pubSub = frames[Frames.PEER].length == 0
                && frames.length > Frames.ARGS
                && Arrays.equals(frames[Frames.SUBSYSTEM], Frames.PUBSUB);
        boolean published = pubSub && Arrays.equals(frames[Frames.ARGS], Frames.PUBLISH);
        if (pubSub && !published && Arrays.equals(frames[Frames.ID], PUBLICATION_ID)) {
            window.release();
            return;
        }
        VipMessage message = Frames.decode(frames, Frames.text(frames[Frames.PEER]));
        if (published || !message.peer().isEmpty() || !(settle(message) || pubSub)) {
            inboxes.deliver(message, published);
        }
    }

    @Override
    public boolean catchUp() {
        return inboxes.catchUp();
    }

    /** Takes a message from the router if it answers this link itself, and tells whether it did. */
    private boolean settle(VipMessage answer) {
        boolean error = answer.subsystem().equals(Vip.ERROR);
        CompletableFuture<Void> asker = awaited.remove(answer.id());
        if (asker != null && error) {
            asker.completeExceptionally(new BusException(answer.text(1)));
        } else if (asker != null) {
            asker.complete(null);
        }
        return asker != null || (error && answer.text(3).equals(Frames.FLOW)); // VOLTTRON's router has no flow control
    }

    private CompletableFuture<Void> ask(String subsystem, Object... args) {
        String id = "link-" + lastId.incrementAndGet();
        byte[][] frames = Frames.encode(VipMessage.of("", id, subsystem, args));
        CompletableFuture<Void> answer = new CompletableFuture<>();
        awaited.put(id, answer);
        dealer.send(frames, () -> {});
        if (dealer.ended().isDone()) {
            failAll(dealer.ended().join());
        }
        return answer;
    }

    private void unsubscribe(InboxDispatcher.Reading reading) {
        synchronized (subscribing) {
            if (inboxes.remove(reading)) {
                Map<String, Object> ended =
                        Map.of("prefix", List.of(reading.source().prefix()), "bus", "");
                dealer.send(
                        Frames.encode(VipMessage.of("", "", Vip.PUBSUB, "unsubscribe", Map.of("internal", ended))),
                        () -> {});
            }
        }
    }

    private void enterWindow() throws IOException {
        try {
            if (!window.tryAcquire() && !window.tryAcquire(settings.timeout().toNanos(), TimeUnit.NANOSECONDS)) {
                throw new BusTimeoutException("room at the router", settings.timeout());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BusException("interrupted while waiting for room at the router", e);
        }
        if (dealer.ended().isDone()) {
            window.release(); // for the next thread that waits
            throw new IOException(dealer.ended().join());
        }
    }

    private void failAll(Throwable cause) {
        BusException failure = new BusException(Failures.describe(cause), cause);
        awaited.values().forEach(answer -> answer.completeExceptionally(failure));
        window.release();
    }

    private static boolean isPublication(VipMessage message) {
        return message.peer().isEmpty()
                && message.subsystem().equals(Vip.PUBSUB)
                && message.text(0).equals(Vip.PUBLISH);
    }
}
