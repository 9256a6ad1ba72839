package io.turnout.bus.stomp;

import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.internal.link.GracefulClose;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Threads;
import io.turnout.codec.stomp.HeartBeats;
import io.turnout.codec.stomp.StompCommand;
import io.turnout.codec.stomp.StompEncoder;
import io.turnout.codec.stomp.StompFrame;
import io.turnout.codec.stomp.StompHeader;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A logged-in STOMP connection: its receipts, its heart-beats, and the pooled thread that reads it. */
final class StompSession {
    private static final HeartBeats HEART_BEATS = new HeartBeats(10_000, 10_000);
    private static final String CLIENT_ID = "client-id";

    /** Takes each MESSAGE, on the reading thread. */
    interface Receiver {
        void onMessage(StompFrame frame) throws InterruptedException;
    }

    private final StompSocket socket;
    private final BusSettings settings;
    private final Dialect dialect;
    private final HeartBeats beats;
    private final AtomicLong lastReceipt = new AtomicLong();
    private final Map<Long, CompletableFuture<Void>> receipts = new ConcurrentHashMap<>();
    private final CompletableFuture<Throwable> ended = new CompletableFuture<>();

    StompSession(BusSettings settings) throws IOException {
        Map<String, String> login = login(settings);
        this.settings = settings;
        socket = new StompSocket(settings);
        try {
            socket.write(StompCommand.CONNECT, frame -> login.forEach(frame::header), null);
            StompFrame connected = socket.read();
            if (connected.command() != StompCommand.CONNECTED || !"1.2".equals(connected.text(StompHeader.VERSION))) {
                throw new IOException("the broker does not speak STOMP 1.2");
            }
            dialect = Dialect.of(Objects.toString(connected.text(StompHeader.SERVER), ""));
            beats = HEART_BEATS.agreedWith(HeartBeats.parse(connected.text(StompHeader.HEART_BEAT)));
            socket.setPatience(3 * beats.receiveMillis());
        } catch (IOException | RuntimeException e) {
            socket.close();
            throw e;
        }
    }

    void start(Receiver receiver, Consumer<Throwable> onLost) {
        Threads.POOL.execute(() -> run(receiver, onLost));
    }

    Dialect dialect() {
        return dialect;
    }

    boolean hasClientId() {
        return settings.address().getQuery() != null;
    }

    void write(StompCommand command, Consumer<StompEncoder> headers, byte @Nullable [] body) throws IOException {
        if (ended.isDone()) {
            throw new IOException(ended.join());
        }
        socket.write(command, headers, body);
    }

    CompletableFuture<Void> writeWithReceipt(
            StompCommand command, Consumer<StompEncoder> headers, byte @Nullable [] body) throws IOException {
        long id = lastReceipt.incrementAndGet();
        CompletableFuture<Void> receipt = new CompletableFuture<>();
        receipts.put(id, receipt);
        try {
            write(command, frame -> headers.accept(frame.header(StompHeader.RECEIPT, id)), body);
        } catch (IOException | RuntimeException e) {
            receipts.remove(id);
            throw e;
        }
        return receipt;
    }

    /** Writes a frame and waits for its receipt, or else ends the session. */
    void tell(StompCommand command, Consumer<StompEncoder> headers) {
        try {
            writeWithReceipt(command, headers, null).get(settings.timeout().toMillis(), TimeUnit.MILLISECONDS);
        } catch (IOException | ExecutionException | TimeoutException e) {
            abandon(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Writes an ACK or a NACK, or else ends the session. */
    void settle(StompCommand command, String id) {
        try {
            socket.write(command, frame -> frame.header(StompHeader.ID, id), null);
        } catch (IOException e) {
            abandon(e);
        }
    }

    void close() {
        GracefulClose.sayThenClose(() -> tell(StompCommand.DISCONNECT, frame -> {}), socket, settings);
    }

    private static Map<String, String> login(BusSettings settings) throws IOException {
        Map<String, String> headers = new LinkedHashMap<>();
        headers.put("accept-version", "1.2");
        headers.put("host", settings.virtualHost().orElse("/"));
        headers.put("heart-beat", HEART_BEATS.toString());
        if (settings.user() != null) {
            headers.put("login", settings.user());
            headers.put("passcode", Objects.toString(settings.password(), ""));
        }
        settings.soleParameter(CLIENT_ID).ifPresent(id -> headers.put(CLIENT_ID, id));
        return headers;
    }

    private void run(Receiver receiver, Consumer<Throwable> onLost) {
        Future<?> beating =
                beats.sendMillis() == 0 ? ended : Threads.every(Duration.ofMillis(beats.sendMillis() / 2), this::beat);
        try {
            while (!ended.isDone()) {
                StompFrame frame = socket.read();
                if (frame.command() == StompCommand.MESSAGE) {
                    receiver.onMessage(frame);
                } else if (frame.command() == StompCommand.RECEIPT) {
                    Optional.ofNullable(receipts.remove(frame.number(StompHeader.RECEIPT_ID)))
                            .ifPresent(receipt -> receipt.complete(null));
                }
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            abandon(e);
        }
        beating.cancel(false);
        BusException cause = new BusException(Failures.describe(ended.join()), ended.join());
        onLost.accept(cause);
        receipts.values().forEach(receipt -> receipt.completeExceptionally(cause));
    }

    private void beat() {
        try {
            socket.writeHeartBeat();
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
}
