package io.turnout.bus.embedded;

import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.Subscription;
import io.turnout.bus.spi.Acknowledgement;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Inbox;
import io.turnout.bus.spi.Link;
import io.turnout.engine.Draft;
import io.turnout.engine.Engine;
import io.turnout.engine.Event;
import io.turnout.engine.Publisher;
import io.turnout.engine.Slice;
import io.turnout.engine.SubscriptionBuilder;
import io.turnout.engine.VirtualHost;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** A link to an engine. Unless the address asks for lanes, each subscription has a ring of its own as its receive buffer. */
final class EmbeddedLink implements Link<Source, Message> {
    private static final Pattern WILDCARD = Pattern.compile("(^|\\.)[*#>](\\.|$)");
    private static final byte[] NO_PROPERTIES = {};

    private final Engine engine;
    private final VirtualHost virtualHost;
    private final Queues queues;
    private final BusSettings settings;
    private final int capacity;
    private final boolean onLanes;
    private final Publisher topics;
    private final Set<Subscription> subscriptions = ConcurrentHashMap.newKeySet();

    EmbeddedLink(Engine engine, VirtualHost virtualHost, Queues queues, BusSettings settings) throws IOException {
        this.engine = engine;
        this.virtualHost = virtualHost;
        this.queues = queues;
        this.settings = settings;
        capacity = settings.receiveBuffer();
        String isolated = settings.soleParameter("isolated").orElse("true");
        if (!isolated.equals("true") && !isolated.equals("false")) {
            throw new IOException("isolated must be true or false, not '" + isolated + "'");
        }
        onLanes = isolated.equals("false");
        topics = engine.publisher(virtualHost.exchange(Destination.TOPICS));
    }

    @Override
    public void send(Message message) {
        if (!message.destination().isQueue() || !queues.hold(message, virtualHost.exchange(""))) {
            publish(message);
        }
    }

    @Override
    public CompletableFuture<Void> sendConfirmed(Message message) {
        send(message);
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public Subscription subscribe(Source source, Inbox<Message> inbox) throws IOException {
        boolean shared = source.kind() == Source.Kind.SHARED;
        if ((shared && source.isBound()) || !source.arguments().isEmpty()) {
            throw new IOException("an engine has no durable queues or queue arguments; replay its journal instead");
        }
        if (shared && WILDCARD.matcher(source.queue()).find()) {
            throw new IOException("in process, a queue's name cannot hold a wildcard");
        }
        boolean exclusive = !shared && !source.queue().isEmpty();
        if (exclusive && !queues.claim(source.queue())) {
            throw new IOException("the name " + source.queue() + " is in use");
        }
        Runnable releaseName = exclusive ? () -> queues.release(source.queue()) : () -> {};
        Subscription subscription;
        try {
            subscription = track(start(source, inbox), releaseName);
        } catch (IllegalArgumentException | IllegalStateException e) {
            releaseName.run();
            throw new IOException(e);
        }
        for (Message waiting; shared && (waiting = queues.nextHeld(source.queue())) != null; ) {
            publish(waiting);
        }
        return subscription;
    }

    /** An in-process link states its own name, and the engine's listeners check those from outside. */
    @Override
    public boolean vouchesForSenders() {
        return true;
    }

    @Override
    public boolean runsHandlers() {
        return true;
    }

    @Override
    public void close() {
        subscriptions.forEach(Subscription::close);
    }

    /** Returns what ends the subscription. As on every bus, no call starts after that. */
    private Runnable start(Source source, Inbox<Message> inbox) {
        SubscriptionBuilder builder = engine.subscription(source.isBound() ? source.pattern() : source.queue())
                .exchange(virtualHost.exchange(source.exchange()));
        if (source.kind() == Source.Kind.REPLIES) { // too brief to be worth a ring and a thread
            return builder.start(event -> inbox.put(copy(event), Acknowledgement.NONE))::discard;
        }
        if (source.kind() == Source.Kind.SHARED) {
            builder.group("queue " + virtualHost.name() + " " + source.queue());
            QueueConsumer consumer = new QueueConsumer(inbox, this::requeue);
            io.turnout.engine.Subscription started =
                    builder.capacity(capacity).start(event -> consumer.onMessage(copy(event), event.endOfBatch()));
            return () -> consumer.close(started);
        }
        if (!onLanes) {
            builder.capacity(capacity);
        }
        return builder.start(event -> inbox.handleNow(copy(event), event.endOfBatch()))::discard;
    }

    private void requeue(Message message) {
        try {
            send(message);
        } catch (BusException e) {
            settings.report(Failures.of("a message cannot go back to " + message.destination(), e));
        }
    }

    private Subscription track(Runnable end, Runnable releaseName) {
        Subscription subscription = new Subscription() {
            @Override
            public void close() {
                if (subscriptions.remove(this)) {
                    end.run();
                    releaseName.run();
                }
            }
        };
        subscriptions.add(subscription);
        return subscription;
    }

    private void publish(Message message) {
        Destination to = message.destination();
        try {
            if (to.exchange().equals(Destination.TOPICS) && message.encodedProperties().length == 0) {
                topics.publish(to.key(), message.body()); // the engine remembers these keys' matches
            } else {
                draft(to, message.encodedProperties()).publish(message.body());
            }
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw Failures.of("cannot send to " + to, e);
        }
    }

    private Draft draft(Destination to, byte[] properties) {
        Draft draft = topics.draft(to.key());
        if (!to.exchange().equals(Destination.TOPICS)) {
            draft.exchange(virtualHost.exchange(to.exchange()));
        }
        return properties.length == 0 ? draft : draft.properties(Slice.of(properties));
    }

    private static Message copy(Event event) {
        Slice properties = event.properties().encoded();
        return new Message(
                new Destination(event.exchange(), event.key().toString()),
                properties.length() == 0 ? NO_PROPERTIES : properties.toArray(),
                event.body().toArray());
    }
}
