package io.turnout.broker.internal.session;

import io.turnout.broker.MessageHook;
import io.turnout.broker.Publication;
import io.turnout.broker.User;
import io.turnout.broker.internal.model.ExchangeEntry;
import io.turnout.broker.internal.queue.Link;
import io.turnout.broker.internal.queue.Queue;
import io.turnout.broker.internal.store.Contents;
import io.turnout.broker.internal.store.Message;
import io.turnout.broker.internal.store.Scratch;
import io.turnout.engine.Slice;
import io.turnout.engine.spi.bytes.Slices;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds a publish outside the ring while the message hooks look at it. */
final class Interception implements Publication {
    private static final Slice NAMELESS = new Slice();

    private final List<MessageHook> hooks;
    private final Scratch scratch = new Scratch();
    private final Slice key = new Slice();
    private final Slice properties = new Slice();
    private final Slice body = new Slice();
    private final Slice shownKey = Slices.readOnly(new Slice());
    private final Slice shownProperties = Slices.readOnly(new Slice());
    private final Slice shownBody = Slices.readOnly(new Slice());
    private final Message reply = new Message();
    private @Nullable ExchangeEntry exchange;
    private @Nullable BrokerClient client;

    Interception(List<MessageHook> hooks) {
        this.hooks = hooks;
    }

    /** Returns the place for the body. */
    Slice hold(ExchangeEntry entry, Slice routingKey, Slice encodedProperties, int bodyLength) {
        if (exchange != entry) {
            exchange = entry;
        }
        Message.point(key, routingKey);
        Message.point(properties, encodedProperties);
        Message.point(body, scratch.take(bodyLength));
        return body;
    }

    /** Tells whether the message goes on. */
    boolean runHooks(BrokerClient publisher) {
        if (client != publisher) {
            client = publisher;
        }
        for (int i = 0; i < hooks.size(); i++) {
            if (!hooks.get(i).onPublish(this)) {
                return false;
            }
        }
        TokenRequests.refuse(key);
        return true;
    }

    ExchangeEntry exchangeEntry() {
        return Objects.requireNonNull(exchange);
    }

    @Override
    public User user() {
        return client().user();
    }

    @Override
    public String virtualHost() {
        return client().host.name;
    }

    @Override
    public String exchange() {
        return exchangeEntry().name;
    }

    @Override
    public Slice key() {
        return Slices.point(shownKey, key);
    }

    @Override
    public Slice properties() {
        return Slices.point(shownProperties, properties);
    }

    @Override
    public Slice body() {
        return Slices.point(shownBody, body);
    }

    @Override
    public void replaceProperties(Slice replacement) {
        Message.point(properties, replacement);
    }

    @Override
    public boolean replyPrivately(String queue, Slice replyProperties, Slice replyBody) {
        Link link = ownLinkTo(queue);
        if (link != null) {
            link.consumer.deliver(
                    link,
                    reply.wrap(NAMELESS, link.queue.key.bytes(), replyProperties, replyBody),
                    Contents.NONE,
                    false);
        }
        return link != null;
    }

    @Override
    public void deleteWhenUnused(String queue) {
        Link link = ownLinkTo(queue);
        if (link != null && link.queue.readyCount() == 0 && client().access.mayConfigure(queue)) {
            link.queue.makeTemporary();
        }
    }

    private @Nullable Link ownLinkTo(String name) {
        Queue queue = client().queues.find(Slice.of(name));
        return queue == null
                ? null
                : queue.consumers.links.stream()
                        .filter(link -> QueueConsumer.of(link).client == client())
                        .findFirst()
                        .orElse(null);
    }

    private BrokerClient client() {
        return Objects.requireNonNull(client);
    }
}
