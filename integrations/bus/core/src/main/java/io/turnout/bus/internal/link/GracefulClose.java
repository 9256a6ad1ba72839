package io.turnout.bus.internal.link;

import io.turnout.bus.BusException;
import io.turnout.bus.BusSettings;
import io.turnout.bus.spi.Failures;
import io.turnout.bus.spi.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/** Ends a connection to a broker. */
public final class GracefulClose {
    private GracefulClose() {}

    /** Says goodbye on another thread, since a broker that has stopped reading would hold this one for ever. */
    public static void sayThenClose(Runnable goodbye, Closeable socket, BusSettings settings) {
        try (socket) {
            Failures.await(
                    CompletableFuture.runAsync(goodbye, Threads.POOL), "answer to the goodbye", settings.timeout());
        } catch (IOException | BusException e) {
            settings.report(Failures.of(settings + " did not take leave in good order", e));
        }
    }
}
