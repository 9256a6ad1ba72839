package io.turnout.server.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import io.turnout.server.cli.Turnout;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a server under confirmed AMQP and STOMP load, with a journal so small that files roll, retention runs and
 * messages are copied forward all the time. {@code -Dturnout.kills=200} makes it a long run.
 */
class KillTest {
    private static final int KILLS = Integer.getInteger("turnout.kills", 3);
    private static final String END = "end";

    private record Received(String queue, String body, boolean redelivered) {}

    private final SplittableRandom random = new SplittableRandom(Long.getLong("turnout.seed", 1));
    private final Numbered amqp = new Numbered("amqp");
    private final Numbered stomp = new Numbered("stomp");
    private final ConcurrentLinkedQueue<Received> received = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @TempDir
    Path directory;

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS) // each wait has a limit of its own
    void noConfirmedMessageIsLostAlteredOrReordered() throws Exception {
        for (int kill = 0; kill < KILLS; kill++) {
            killUnderLoad();
        }
        try (Program server = serve();
                Connection connection = connect(server)) {
            Channel channel = connection.createChannel();
            for (String queue : List.of(Numbered.BUSY, Numbered.FORGOTTEN)) {
                channel.basicPublish("", queue, null, END.getBytes(UTF_8));
                consume(channel, queue);
                await(() -> received.contains(new Received(queue, END, false)));
            }
        }
        for (Numbered messages : List.of(amqp, stomp)) {
            check(messages, Numbered.BUSY);
            check(messages, Numbered.FORGOTTEN);
        }
    }

    private void killUnderLoad() throws Exception {
        try (Program server = serve()) {
            Connection connection = connect(server);
            Channel channel = connection.createChannel();
            channel.queueDeclare(Numbered.BUSY, true, false, false, null);
            channel.queueDeclare(Numbered.FORGOTTEN, true, false, false, null);
            consume(channel, Numbered.BUSY);
            int amqpGoal = amqp.confirmed.size() + random.nextInt(1, 3000);
            int stompGoal = stomp.confirmed.size() + random.nextInt(1, 3000);
            List<Future<?>> publishers =
                    List.of(threads.submit(() -> Load.overStomp(port(server, "stomp"), stomp)), threads.submit(() -> {
                        Load.overAmqp(connection.createChannel(), amqp);
                        return null;
                    }));
            await(() -> amqp.confirmed.size() >= amqpGoal && stomp.confirmed.size() >= stompGoal);
            server.process().destroyForcibly().waitFor();
            for (Future<?> publisher : publishers) {
                publisher.get(1, TimeUnit.MINUTES);
            }
            connection.abort();
        }
    }

    private void consume(Channel channel, String queue) throws IOException {
        channel.basicQos(200);
        channel.basicConsume(
                queue,
                false,
                (tag, message) -> {
                    received.add(new Received(
                            queue,
                            new String(message.getBody(), UTF_8),
                            message.getEnvelope().isRedeliver()));
                    channel.basicAck(message.getEnvelope().getDeliveryTag(), false);
                },
                tag -> {});
    }

    private void check(Numbered messages, String queue) {
        Set<Long> seen = new HashSet<>();
        List<Long> firstSightings = new ArrayList<>();
        for (Received message : received) {
            long number = message.queue().equals(queue) ? messages.numberIn(message.body()) : -1;
            if (number >= 0) {
                assertThat(message.body()).isEqualTo(messages.body(number));
                if (seen.add(number)) {
                    firstSightings.add(number);
                } else {
                    assertThat(message.redelivered())
                            .as("a repeat of %s %d is marked", messages.name, number)
                            .isTrue();
                }
            }
        }
        assertThat(firstSightings).isNotEmpty().isSorted();
        assertThat(messages.confirmed.stream()
                        .filter(number -> Numbered.queueOf(number).equals(queue) && !seen.contains(number)))
                .as("confirmed by %s and lost from %s", messages.name, queue)
                .isEmpty();
    }

    private Program serve() throws IOException {
        Path config = Files.writeString(directory.resolve("turnout.toml"), "[journal]\nretain-size = \"8 MiB\"\n");
        List<Object> command =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", Turnout.class.getName(), "serve", "--config", config));
        command.addAll(List.of("--data", directory.resolve("data"), "--amqp=0", "--stomp=0"));
        return Program.java(command.toArray());
    }

    private static Connection connect(Program server) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(port(server, "amqp"));
        factory.setAutomaticRecoveryEnabled(false);
        factory.setExceptionHandler(new ForgivingExceptionHandler() {
            @Override
            protected void log(String message, Throwable cause) {
                // Every connection ends in a reset.
            }
        });
        return factory.newConnection();
    }

    private static int port(Program server, String protocol) {
        return Integer.parseInt(server.awaitLine("ready").replaceFirst(".* " + protocol + "=[^:]+:(\\d+).*", "$1"));
    }

    private static void await(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(90));
            LockSupport.parkNanos(1_000_000);
        }
    }
}
