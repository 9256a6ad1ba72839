package io.turnout.bus.spi;

import io.turnout.bus.BusException;
import io.turnout.bus.BusTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Turns what libraries and futures throw into errors that name the cause. */
public final class Failures {
    private Failures() {}

    public static BusException of(String what, Throwable cause) {
        return new BusException(what + ": " + describe(cause), cause);
    }

    /** Returns the first message in a chain of causes that is more than a wrapper's. */
    public static String describe(Throwable failure) {
        String message = failure.getMessage();
        Throwable cause = failure.getCause();
        if (cause != null && (message == null || message.equals(cause.toString()))) {
            return describe(cause);
        }
        return message == null ? failure.toString() : message;
    }

    /** Waits for a result, which is given up on if it is late. */
    public static <T> T await(CompletableFuture<T> result, String awaited, Duration timeout) {
        try {
            return result.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof BusException known ? known : of("no " + awaited, e);
        } catch (TimeoutException e) {
            throw new BusTimeoutException(awaited, timeout);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BusException("interrupted while waiting for " + awaited, e);
        } finally {
            result.cancel(false);
        }
    }
}
