package io.turnout.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.bus.BrokerConnection;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.spi.DeferringHandler;
import io.turnout.engine.Engine;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.spi.PatternSet;
import io.turnout.journal.Journal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Reads the broker's queues, and acknowledges a message only once it is safe here. */
final class Inbound {
    // GridAPPS-D's clients send their passwords to this topic, and their login token in this header of every message.
    private static final String PASSWORD_TOPIC = "pnnl.goss.token.topic";
    private static final String TOKEN_HEADER = "GOSS_SUBJECT";

    /** A quorum queue adds this, and it says nothing of the queues here. */
    private static final String DELIVERY_COUNT_HEADER = "x-delivery-count";

    private final Route route;
    private final List<String> patterns;
    private final Identity identity;
    private final LocalEnd local;
    private final RefusedMessages refused;

    Inbound(Route route, Identity identity, Engine engine, Journal journal) {
        this.route = route;
        this.identity = identity;
        local = new LocalEnd(engine, journal, route.localExchange());
        patterns = InboundPatterns.oldestFirst(route, identity, journal);
        refused = new RefusedMessages(route, journal);
    }

    /** Reads a queue for each pattern, since a STOMP subscription has only one. */
    void subscribe(BrokerConnection remote) {
        for (int i = 0; i < patterns.size(); i++) {
            Source source = Source.exchange(route.remoteExchange(), patterns.get(i))
                    .durable(identity.queueFor(patterns.get(i)))
                    .withArguments(route.queueArguments());
            remote.subscribe(source, new Reader(PatternSet.of(patterns.subList(0, i))));
        }
    }

    /** Publishes the messages that earlier runs set aside, until done or closing. */
    void offerRefusedAgain(CountDownLatch closing) {
        refused.offerAgain(local, closing);
    }

    private final class Reader implements DeferringHandler<Message> {
        /** The older patterns. A message that fits one is skipped here, since that pattern's queue delivers it. */
        private final PatternSet earlier;

        private final PropertiesBuilder properties = new PropertiesBuilder();
        private final Intake intake = new Intake(route, local, this::cross, refused::keep);
        private final List<Message> batch = new ArrayList<>();
        private int deferred;

        Reader(PatternSet earlier) {
            this.earlier = earlier;
        }

        @Override
        public void onMessage(Message message) {
            batch.add(message);
        }

        @Override
        public void beforeAcknowledging() throws InterruptedException {
            try {
                deferred = batch.size() - intake.take(batch);
            } finally {
                batch.clear();
            }
        }

        @Override
        public int deferred() {
            return deferred;
        }

        private @Nullable Message cross(Message message) {
            byte[] key = message.destination().key().getBytes(UTF_8);
            if (message.destination().key().equals(PASSWORD_TOPIC)
                    || earlier.matches(key, 0, key.length)
                    || !identity.cross(message.properties(), properties)) {
                return null;
            }
            properties.removeHeader(TOKEN_HEADER).removeHeader(DELIVERY_COUNT_HEADER);
            return new Message(message.destination(), properties.encoded().toArray(), message.body());
        }
    }
}
