package io.turnout.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.ConsumerOptions;
import io.turnout.broker.spi.Delivery;
import io.turnout.broker.spi.Fetched;
import io.turnout.broker.spi.ReplyCode;
import io.turnout.broker.spi.Session;
import io.turnout.broker.spi.SessionListener;
import io.turnout.broker.spi.Span;
import io.turnout.broker.spi.Topology;
import io.turnout.broker.spi.Traffic;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.PropertiesBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A client with one session, which notes all that it is told. */
final class Peer implements SessionListener {
    static final Map<String, Object> NONE = Map.of();

    final Client client;
    final Session session;
    final Topology topology;
    final List<String> told = new ArrayList<>();
    long confirmed;
    boolean aborted;
    private final Rig rig;

    Peer(Rig rig, User user, String virtualHost) {
        this.rig = rig;
        client = rig.broker.connect(user, virtualHost, () -> aborted = true);
        session = Proxies.beforeRequests(Session.class, client.openSession(this), this::awaitTurn);
        topology = Proxies.beforeRequests(Topology.class, session.topology(), this::awaitTurn);
    }

    static PropertiesBuilder properties() {
        return new PropertiesBuilder();
    }

    static PropertiesBuilder persistent() {
        return properties().persistent(true);
    }

    static ConsumerOptions from(Object offset) {
        return ConsumerOptions.of(false, false, Map.of("x-stream-offset", offset));
    }

    static void assertRefused(ReplyCode code, String reason, Runnable action) {
        assertThatThrownBy(action::run)
                .isInstanceOfSatisfying(
                        BrokerException.class, e -> assertThat(e.code()).isEqualTo(code))
                .hasMessageContaining(reason);
    }

    static void publish(
            Traffic traffic, String exchange, String key, PropertiesBuilder properties, String body, int flags) {
        byte[] bytes = body.getBytes(UTF_8);
        traffic.claim(Slice.of(exchange), Slice.of(key), properties.encoded(), bytes.length, flags)
                .putBytes(0, bytes, 0, bytes.length);
        traffic.publish();
    }

    /** Does what a transport does before a request: it lets a long operation end, and has the broker catch up. */
    private void awaitTurn() {
        boolean[] hasTurn = {false};
        client.handleInput(() -> hasTurn[0] = true);
        rig.until(() -> hasTurn[0]);
        rig.broker.catchUp();
    }

    /** Declares a durable queue. */
    Peer queue(String name) {
        return queue(name, NONE);
    }

    Peer queue(String name, Map<String, ?> arguments) {
        topology.declareQueue(name, true, false, false, arguments);
        return this;
    }

    Peer bind(String queue, String exchange, String key) {
        topology.bindQueue(queue, exchange, key, NONE);
        return this;
    }

    Peer send(String queue, String... bodies) {
        return send(queue, properties(), bodies);
    }

    Peer send(String queue, PropertiesBuilder properties, String... bodies) {
        for (String body : bodies) {
            publish(session, "", queue, properties, body, 0);
        }
        return this;
    }

    Peer publish(String exchange, String key, String body) {
        publish(session, exchange, key, properties(), body, 0);
        return this;
    }

    /** Waits until all that this peer has done is safe. */
    void sync() {
        long point = session.confirmPoint();
        rig.until(() -> confirmed >= point && !client.awaitsSync());
    }

    int depth(String queue) {
        return topology.checkQueue(queue).messages();
    }

    boolean has(String queue) {
        rig.settle();
        return topology.hasQueue(Slice.of(queue));
    }

    Inbox consume(String queue, int prefetch) {
        return consume(queue, ConsumerOptions.of(false, false, NONE).withPrefetch(prefetch));
    }

    Inbox consumeNoAck(String queue) {
        return consume(queue, ConsumerOptions.of(true, false, NONE));
    }

    Inbox consumeFrom(String queue, Object offset) {
        return consume(queue, from(offset));
    }

    Inbox consume(String queue, ConsumerOptions options) {
        Inbox inbox = new Inbox(rig);
        inbox.consumer = session.consume(queue, options, inbox);
        return inbox;
    }

    /** Returns a message that is still to be settled, or null. */
    Inbox.Item get(String queue) {
        Inbox inbox = new Inbox(rig);
        rig.until(() -> session.get(queue, false, inbox) != Fetched.NOT_YET);
        return inbox.items.isEmpty() ? null : inbox.items.get(0);
    }

    /** Takes and acknowledges all that a queue holds. */
    List<Inbox.Item> drainItems(String queue) {
        List<Inbox.Item> items = new ArrayList<>();
        for (Inbox.Item item = get(queue); item != null; item = get(queue)) {
            items.add(item);
            session.ack(item.tag(), Span.ONE);
        }
        return items;
    }

    List<String> drain(String queue) {
        return drainItems(queue).stream().map(Inbox.Item::body).toList();
    }

    @Override
    public void onConfirmed(long upTo) {
        confirmed = upTo;
        told.add("confirmed " + upTo);
    }

    @Override
    public void onRefused(long number) {
        told.add("refused " + number);
    }

    @Override
    public void onReturned(Delivery message) {
        told.add("returned " + message.body() + " from " + message.exchange() + "/" + message.key());
    }
}
