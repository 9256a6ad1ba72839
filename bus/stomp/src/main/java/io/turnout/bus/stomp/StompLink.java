package io.turnout.bus.stomp;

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
import io.turnout.bus.spi.Threads;
import io.turnout.codec.stomp.HeaderReader;
import io.turnout.codec.stomp.HeaderWriter;
import io.turnout.codec.stomp.HeartBeats;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompEncoder;
import io.turnout.codec.stomp.StompException;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.codec.stomp.StompHeader;
import io.turnout.engine.Slice;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.properties.Property;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A STOMP session. A pooled thread reads it, and each subscription's prefetch keeps that thread from waiting. */
final class StompLink implements Link<Source, Message> {
    private static final HeartBeats HEART_BEATS = new HeartBeats(10_000, 10_000);
    private static final String CLIENT_ID = "client-id";

    private final StompSocket socket;
    private final BusSettings settings;
    private final String server;
    private final Dialect dialect;
    private final HeaderReader headerReader = new HeaderReader();
    private final HeaderWriter headerWriter = new HeaderWriter();
    private final AtomicLong lastId = new AtomicLong();
    private final Map<Long, CompletableFuture<Void>> receipts = new ConcurrentHashMap<>();
    private final Map<String, Reading> readings = new ConcurrentHashMap<>();
    private final CompletableFuture<Throwable> ended = new CompletableFuture<>();

    private StompLink(StompSocket socket, BusSettings settings, String server) {
        this.socket = socket;
        this.settings = settings;
        this.server = server;
        dialect = Dialect.of(server);
    }

    static StompLink open(BusSettings settings, Consumer<Throwable> onLost) throws IOException {
        Map<String, String> login = login(settings);
        StompSocket socket = new StompSocket(settings);
        try {
            socket.write(StompCommand.CONNECT, frame -> login.forEach(frame::header), null);
            StompFrame connected = socket.read();
            if (connected.command() != StompCommand.CONNECTED || !"1.2".equals(connected.text(StompHeader.VERSION))) {
                throw new IOException("the broker does not speak STOMP 1.2");
            }
            HeartBeats beats = HEART_BEATS.agreedWith(HeartBeats.parse(connected.text(StompHeader.HEART_BEAT)));
            socket.setPatience(3 * beats.receiveMillis());
            StompLink link = new StompLink(socket, settings, Objects.toString(connected.text(StompHeader.SERVER), ""));
            Threads.POOL.execute(() -> link.run(beats, onLost));
            return link;
        } catch (IOException | RuntimeException e) {
            socket.close();
            throw e;
        }
    }

    @Override
    public void send(Message message) throws IOException {
        if (ended.isDone()) {
            throw new IOException(ended.join());
        }
        socket.write(StompCommand.SEND, headersOf(message), message.body());
    }

    @Override
    public CompletableFuture<Void> sendConfirmed(Message message) throws IOException {
        return writeWithReceipt(StompCommand.SEND, headersOf(message), message.body());
    }

    @Override
    public Subscription subscribe(Source source, Inbox<Message> inbox) throws IOException {
        boolean replies = source.kind() == Source.Kind.REPLIES;
        String id = replies ? Dialect.TEMPORARY + source.queue() : "s" + lastId.incrementAndGet();
        Map<String, String> headers = dialect.subscription(
                source, settings.receiveBuffer(), login(settings).containsKey(CLIENT_ID));
        headers.put("id", id);
        headers.put("ack", replies ? "auto" : dialect.acknowledgesEach() ? "client-individual" : "client");
        Reading reading = new Reading(id, source.kind(), inbox);
        readings.put(id, reading);
        if (replies && dialect == Dialect.RABBITMQ) { // it subscribes by itself, on seeing the reply address
            return () -> readings.remove(id);
        }
        try {
            Failures.await(
                    writeWithReceipt(StompCommand.SUBSCRIBE, frame -> headers.forEach(frame::header), null),
                    "receipt",
                    settings.timeout());
        } catch (BusException e) {
            reading.close();
            throw new IOException(e);
        }
        return reading;
    }

    @Override
    public boolean vouchesForSenders() {
        return dialect == Dialect.RABBITMQ || server.toLowerCase(Locale.ROOT).startsWith("turnout");
    }

    @Override
    public void close() {
        // On another thread, since a broker that has stopped reading would hold this one for ever.
        CompletableFuture<Void> goodbye =
                CompletableFuture.runAsync(() -> tell(StompCommand.DISCONNECT, frame -> {}), Threads.POOL);
        try (socket) {
            Failures.await(goodbye, "receipt", settings.timeout());
        } catch (IOException | BusException e) {
            settings.report(Failures.of(settings + " did not take leave in good order", e));
        }
    }

    private static Map<String, String> login(BusSettings settings) throws IOException {
        Map<String, String> headers = new LinkedHashMap<>();
        headers.put("accept-version", "1.2");
        headers.put("host", settings.virtualHost().orElse("/"));
        headers.put("heart-beat", HEART_BEATS.toString());
        if (settings.user() != null && settings.password() != null) {
            headers.put("login", settings.user());
            headers.put("passcode", settings.password());
        }
        String query = settings.address().getQuery();
        if (query != null && (!query.startsWith(CLIENT_ID + "=") || query.contains("&"))) {
            throw new IOException("client-id is the only parameter of a STOMP address");
        } else if (query != null) {
            headers.put(CLIENT_ID, query.substring(CLIENT_ID.length() + 1));
        }
        return headers;
    }

    private Consumer<StompEncoder> headersOf(Message message) {
        String destination = dialect.spell(message.destination());
        String replyTo = message.property(Property.REPLY_TO);
        Message spelled = replyTo != null && readings.containsKey(Dialect.TEMPORARY + replyTo)
                ? message.with(properties -> properties.replyTo(Dialect.TEMPORARY + replyTo))
                : message;
        return frame -> headerWriter.write(
                Slice.of(spelled.encodedProperties()), frame.header(StompHeader.DESTINATION, destination));
    }

    private CompletableFuture<Void> writeWithReceipt(
            StompCommand command, Consumer<StompEncoder> headers, byte @Nullable [] body) throws IOException {
        long id = lastId.incrementAndGet();
        CompletableFuture<Void> receipt = new CompletableFuture<>();
        receipts.put(id, receipt);
        try {
            if (ended.isDone()) {
                throw new IOException(ended.join());
            }
            socket.write(command, frame -> headers.accept(frame.header(StompHeader.RECEIPT, id)), body);
        } catch (IOException | RuntimeException e) {
            receipts.remove(id);
            throw e;
        }
        return receipt;
    }

    /** Writes a frame that ends something, and waits for its receipt. The end of the link does as well. */
    private void tell(StompCommand command, Consumer<StompEncoder> headers) {
        try {
            writeWithReceipt(command, headers, null).get(settings.timeout().toMillis(), TimeUnit.MILLISECONDS);
        } catch (IOException | ExecutionException | TimeoutException e) {
            abandon(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void writeOrAbandon(StompCommand command, String id) {
        try {
            socket.write(command, frame -> frame.header(StompHeader.ID, id), null);
        } catch (IOException e) {
            abandon(e);
        }
    }

    private void abandon(Throwable cause) {
        try (socket) {
            ended.complete(cause);
        } catch (IOException e) {
            cause.addSuppressed(e);
        }
    }

    private void beat() {
        try {
            socket.writeHeartBeat();
        } catch (IOException e) {
            abandon(e);
        }
    }

    private void run(HeartBeats beats, Consumer<Throwable> onLost) {
        Future<?> beating =
                beats.sendMillis() == 0 ? ended : Threads.every(Duration.ofMillis(beats.sendMillis() / 2), this::beat);
        try {
            while (!ended.isDone()) {
                receive(socket.read());
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            abandon(e);
        }
        beating.cancel(false);
        BusException cause = new BusException(Failures.describe(ended.join()), ended.join());
        onLost.accept(cause);
        receipts.values().forEach(receipt -> receipt.completeExceptionally(cause));
    }

    private void receive(StompFrame frame) throws InterruptedException {
        if (frame.command() == StompCommand.RECEIPT) {
            CompletableFuture<Void> receipt = receipts.remove(frame.number(StompHeader.RECEIPT_ID));
            if (receipt != null) {
                receipt.complete(null);
            }
        } else if (frame.command() == StompCommand.MESSAGE) {
            Reading reading = readings.get(Objects.toString(frame.text(StompHeader.SUBSCRIPTION), ""));
            if (reading != null) {
                reading.deliver(decode(frame), frame.text(StompHeader.ACK));
            }
        }
    }

    private @Nullable Message decode(StompFrame frame) {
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

    /** One subscription. */
    private final class Reading implements Subscription {
        private final String id;
        private final Source.Kind kind;
        private final Inbox<Message> inbox;
        private final Queue<String> unacknowledged = new ConcurrentLinkedQueue<>();

        Reading(String id, Source.Kind kind, Inbox<Message> inbox) {
            this.id = id;
            this.kind = kind;
            this.inbox = inbox;
        }

        void deliver(@Nullable Message message, @Nullable String ack) throws InterruptedException {
            if (ack == null || kind == Source.Kind.REPLIES) {
                inbox.put(message, Acknowledgement.NONE);
                return;
            }
            unacknowledged.add(ack);
            inbox.put(message, last -> {
                unacknowledged.poll();
                if (last || dialect.acknowledgesEach()) {
                    writeOrAbandon(StompCommand.ACK, ack);
                }
            });
        }

        @Override
        public void close() {
            tell(StompCommand.UNSUBSCRIBE, frame -> frame.header(StompHeader.ID, id));
            readings.remove(id);
            // ActiveMQ takes these back by itself, and would read a NACK as "never again".
            if (dialect != Dialect.ACTIVEMQ && kind == Source.Kind.SHARED && !unacknowledged.isEmpty()) {
                giveBack();
            }
        }

        /** RabbitMQ 3 takes a NACK only while some subscription has the id, so a silent topic stands in. */
        private void giveBack() {
            String silent = dialect.spell(Destination.topic(UUID.randomUUID().toString()));
            tell(
                    StompCommand.SUBSCRIBE,
                    frame -> frame.header(StompHeader.ID, id).header(StompHeader.DESTINATION, silent));
            List.copyOf(unacknowledged).forEach(ack -> writeOrAbandon(StompCommand.NACK, ack));
            tell(StompCommand.UNSUBSCRIBE, frame -> frame.header(StompHeader.ID, id));
        }
    }
}
