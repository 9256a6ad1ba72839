package io.turnout.bus.stomp;

import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.Destination;
import io.turnout.bus.Message;
import io.turnout.bus.Source;
import io.turnout.bus.Subscription;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Inbox;
import io.turnout.bus.spi.Link;
import io.turnout.codec.stomp.HeaderReader;
import io.turnout.codec.stomp.HeaderWriter;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompEncoder;
import io.turnout.codec.stomp.StompException;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Messages and subscriptions over a STOMP session. Each subscription's prefetch keeps the reading thread from waiting. */
final class StompLink implements Link<Source, Message> {
    private final StompSession session;
    private final BusSettings settings;
    private final Dialect dialect;
    private final HeaderReader headerReader = new HeaderReader();
    private final HeaderWriter headerWriter = new HeaderWriter();
    private final AtomicLong lastId = new AtomicLong();

    /** By subscription id, which for a reply queue is its name. */
    private final Map<String, StompReading> readings = new ConcurrentHashMap<>();

    StompLink(BusSettings settings, Consumer<Throwable> onLost) throws IOException {
        this.settings = settings;
        session = new StompSession(settings);
        dialect = session.dialect();
        session.start(this::receive, onLost);
    }

    @Override
    public void send(Message message) throws IOException {
        session.write(StompCommand.SEND, headersOf(message), message.body());
    }

    @Override
    public CompletableFuture<Void> sendConfirmed(Message message) throws IOException {
        return session.writeWithReceipt(StompCommand.SEND, headersOf(message), message.body());
    }

    @Override
    public Subscription subscribe(Source source, Inbox<Message> inbox) throws IOException {
        String id = source.kind() == Source.Kind.REPLIES ? source.queue() : "#" + lastId.incrementAndGet();
        StompReading reading = new StompReading(session, id, source.kind(), inbox, settings.receiveBuffer());
        Map<String, String> headers = dialect.subscription(source, settings.receiveBuffer(), session.hasClientId());
        headers.put("id", id);
        headers.put("ack", reading.ackMode());
        readings.put(id, reading);
        Subscription subscription = () -> {
            reading.end();
            readings.remove(id);
        };
        try {
            CompletableFuture<Void> receipt =
                    session.writeWithReceipt(StompCommand.SUBSCRIBE, frame -> headers.forEach(frame::header), null);
            Failures.await(receipt, "receipt", settings.timeout());
        } catch (BusException e) {
            subscription.close();
            throw new IOException(e);
        }
        return subscription;
    }

    @Override
    public boolean vouchesForSenders() {
        return dialect.hasAmqpQueues();
    }

    @Override
    public void close() {
        session.close();
    }

    private Consumer<StompEncoder> headersOf(Message message) {
        String destination = dialect.spell(message.destination());
        String replyTo = message.encodedProperties().length == 0 ? null : message.property(Property.REPLY_TO);
        Message spelled = replyTo != null && readings.containsKey(replyTo)
                ? message.with(properties -> properties.replyTo(dialect.replyAddress(replyTo)))
                : message;
        return frame -> headerWriter.write(
                Slice.of(spelled.encodedProperties()), frame.header(StompHeader.DESTINATION, destination));
    }

    private void receive(StompFrame frame) throws InterruptedException {
        StompReading reading = readings.get(Objects.toString(frame.text(StompHeader.SUBSCRIPTION), ""));
        if (reading != null) {
            reading.deliver(decode(frame), frame);
        }
    }

    private Message decode(StompFrame frame) {
        Destination destination = dialect.read(Objects.toString(frame.text(StompHeader.DESTINATION), ""));
        try {
            PropertiesBuilder properties = headerReader.read(frame);
            if (dialect == Dialect.ACTIVEMQ && properties.has(Property.TIMESTAMP)) {
                properties.timestampSeconds(frame.number(StompHeader.TIMESTAMP) / 1000);
            }
            return new Message(destination, properties.encoded().toArray(), frame.body());
        } catch (StompException e) {
            settings.report(Failures.of("a message to " + destination + " comes without its headers", e));
            return Message.of(destination, frame.body());
        }
    }
}
