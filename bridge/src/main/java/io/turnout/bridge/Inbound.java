package io.turnout.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.bus.BrokerConnection;
import io.turnout.bus.BusException;
import io.turnout.bus.Handler;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.engine.Publisher;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.spi.PatternSet;
import io.turnout.journal.Journal;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Brings the broker's messages to the engine, and acknowledges them only once the journal has synced them. */
final class Inbound {
    // GridAPPS-D's clients send their passwords to this topic, and their login token in this header of every message.
    private static final String PASSWORD_TOPIC = "pnnl.goss.token.topic";
    private static final String TOKEN_HEADER = "GOSS_SUBJECT";

    private final Route route;
    private final List<String> patterns;
    private final Identity identity;
    private final Publisher publisher;
    private final Journal journal;
    private final CountDownLatch closing;

    Inbound(Route route, Identity identity, Publisher publisher, Journal journal, CountDownLatch closing) {
        this.route = route;
        this.identity = identity;
        this.publisher = publisher;
        this.journal = journal;
        this.closing = closing;
        patterns = InboundPatterns.oldestFirst(route, identity, journal);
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

    private final class Reader implements Handler<Message> {
        /** The patterns whose own queues bring what fits them too. */
        private final PatternSet earlier;

        private final PropertiesBuilder properties = new PropertiesBuilder();
        private final Complaints complaints = new Complaints(route);
        private boolean abandoned;

        Reader(PatternSet earlier) {
            this.earlier = earlier;
        }

        /** Keeps trying a message that the engine refuses: dropping it would lose it, and passing it would reorder. */
        @Override
        public void onMessage(Message message) throws InterruptedException {
            while (!abandoned) {
                try {
                    publish(message);
                    return;
                } catch (RuntimeException e) {
                    complaints.report("cannot yet take in " + message, e);
                    abandoned = closing.await(Bridge.RETRY.toMillis(), TimeUnit.MILLISECONDS);
                }
            }
        }

        @Override
        public void beforeAcknowledging() throws InterruptedException {
            if (abandoned) {
                throw new BusException("the bridge closed before the engine took every message");
            }
            journal.sync();
        }

        private void publish(Message message) {
            byte[] key = message.destination().key().getBytes(UTF_8);
            if (!message.destination().key().equals(PASSWORD_TOPIC)
                    && !earlier.matches(key, 0, key.length)
                    && identity.cross(message.properties(), properties)) {
                properties.removeHeader(TOKEN_HEADER);
                publisher.draft(Slice.of(key)).properties(properties).publish(message.body());
            }
        }
    }
}
