package io.turnout.management.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.BrokerException;
import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.Watch;
import io.turnout.journal.HistoryGoneException;
import io.turnout.management.http.EventStream;
import io.turnout.management.http.HttpError;
import io.turnout.management.json.StrictJson;
import io.turnout.transport.common.BrokerLoop;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Sends a tap's updates to a browser ten times a second, until either ends. It is a client of the broker under the
 * user's name, so the broker alone decides what the user may see. Its private methods run on the event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // tasks report their own failures, and a stopped loop has closed all
final class TapStream {
    static final int MOST_STREAMS = 32;
    private static final System.Logger LOG = System.getLogger(TapStream.class.getName());
    private static final long TICK_MILLIS = 100;
    /** The stream of a browser that reads nothing for a minute is closed. */
    private static final int MOST_STALLED_TICKS = 600;

    private final Source source;
    private final Tap tap;
    private final EventStream browser;
    private final BrokerLoop loop;
    private final Semaphore places;
    private @Nullable Client client;
    private int stalledTicks;
    private boolean hasPlace;
    private boolean readsAhead;
    private boolean closed;

    TapStream(Source source, Tap tap, EventStream browser, BrokerLoop loop, Semaphore places) {
        this.source = source;
        this.tap = tap;
        this.browser = browser;
        this.loop = loop;
        this.places = places;
    }

    void start() {
        loop.submit(broker -> {
            guard(() -> open(broker));
            return true;
        });
    }

    private void open(Broker broker) {
        hasPlace = places.tryAcquire();
        if (!hasPlace) {
            end("the limit of " + MOST_STREAMS + " tails and replays at once is reached");
            return;
        }
        client = broker.connect(source.user(), source.virtualHost(), () -> end("the server closed this reader"));
        Watch watch = client.watch(source.exchange(), source.pattern());
        tap.open(client, watch);
        browser.onClose(() -> loop.executor().execute(this::close));
        readAhead();
        after(TICK_MILLIS / 10, () -> tick(broker, watch));
    }

    private void tick(Broker broker, Watch watch) {
        if (!source.stillLoggedIn().getAsBoolean()) {
            end("the session has ended, or its user was changed");
        } else if (watch.isExchangeDeleted()) {
            end("the exchange was deleted");
        } else if (browser.isWritable()) {
            stalledTicks = 0;
            Tap.Update update = tap.next(broker);
            send("update", update);
            if (update.done()) {
                close();
            } else if (!readsAhead) {
                readAhead();
            }
        } else if (++stalledTicks == MOST_STALLED_TICKS) {
            close();
        }
        after(TICK_MILLIS, () -> tick(broker, watch));
    }

    private void readAhead() {
        readsAhead = tap.readAhead();
        if (readsAhead) {
            after(1, this::readAhead);
        }
    }

    private void after(long millis, Runnable step) {
        loop.executor().schedule(() -> guard(step), millis, MILLISECONDS);
    }

    private void guard(Runnable step) {
        try {
            if (!closed) {
                step.run();
            }
        } catch (BrokerException | HistoryGoneException | HttpError refusal) {
            end(String.valueOf(refusal.getMessage()));
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.log(System.Logger.Level.ERROR, "a console's reader failed", e);
            end("the reader failed; the server's log says why");
        }
    }

    private void send(String kind, Object value) {
        browser.send(kind, new String(StrictJson.write(value), UTF_8));
    }

    private void end(String reason) {
        if (!closed) {
            send("error", Map.of("error", reason));
            close();
        }
    }

    private void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (hasPlace) {
            places.release();
        }
        if (client != null) {
            client.close();
        }
        tap.close();
        browser.close();
    }
}
