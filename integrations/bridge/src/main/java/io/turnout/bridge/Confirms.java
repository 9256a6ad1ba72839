package io.turnout.bridge;

import io.turnout.bus.BrokerConnection;
import io.turnout.bus.BusException;
import io.turnout.bus.Message;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Sends to the broker, and waits for it as long as it takes, unless the bridge is closing. Safe for any thread. */
final class Confirms {
    static final long POLL_MS = 50;

    private final BrokerConnection remote;
    private final CountDownLatch closing;

    Confirms(BrokerConnection remote, CountDownLatch closing) {
        this.remote = remote;
        this.closing = closing;
    }

    boolean isClosing() {
        return closing.getCount() == 0;
    }

    /** Returns true once the broker is there, or false if the bridge closes. */
    boolean awaitBroker() throws InterruptedException {
        while (!remote.isConnected() && !isClosing()) {
            closing.await(POLL_MS, TimeUnit.MILLISECONDS);
        }
        return !isClosing();
    }

    CompletableFuture<Void> send(Message message) {
        try {
            return remote.sendConfirmed(message);
        } catch (BusException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    void await(CompletableFuture<Void> confirm) throws ExecutionException, InterruptedException {
        while (true) {
            try {
                confirm.get(Bridge.RETRY.toMillis(), TimeUnit.MILLISECONDS);
                return;
            } catch (TimeoutException e) {
                if (isClosing()) {
                    throw new ExecutionException("the broker has not confirmed it", e);
                }
            }
        }
    }
}
