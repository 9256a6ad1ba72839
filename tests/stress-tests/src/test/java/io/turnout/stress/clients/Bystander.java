package io.turnout.stress.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** A well-behaved client of each protocol, which keeps sending messages to the other and notes its longest wait. */
final class Bystander {
    private static final long PAUSE_MILLIS = 20;

    private final FutureTask<Duration> longestWait;
    private volatile boolean stopped;

    Bystander(ChildServer server) throws IOException {
        Peer amqp = server.dial(Dialect.AMQP).logIn().subscribe("bystander.AMQP", false);
        Peer stomp = server.dial(Dialect.STOMP).logIn().subscribe("bystander.STOMP", false);
        longestWait = new FutureTask<>(() -> {
            try (amqp;
                    stomp) {
                long longest = 0;
                boolean last = false;
                for (int number = 0; !last; number++) {
                    last = stopped;
                    longest = Math.max(longest, Math.max(pass(amqp, stomp, number), pass(stomp, amqp, number)));
                    Thread.sleep(PAUSE_MILLIS);
                }
                return Duration.ofNanos(longest);
            }
        });
        new Thread(longestWait, "bystander").start();
    }

    /** Returns the longest wait, or throws if a message was lost, altered or late by a minute. */
    Duration stop() throws ExecutionException, InterruptedException {
        stopped = true;
        return longestWait.get();
    }

    private static long pass(Peer from, Peer to, int number) throws IOException {
        byte[] body = ("message " + number).getBytes(UTF_8);
        long start = System.nanoTime();
        from.publish("bystander." + to.dialect, body);
        assertThat(to.readBody()).isEqualTo(body);
        return System.nanoTime() - start;
    }
}
