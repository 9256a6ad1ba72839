package io.turnout.server.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import io.turnout.server.api.Api;
import io.turnout.server.durability.Served;
import io.turnout.server.durability.SetClock;
import io.turnout.server.durability.Volume;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A real server through its restarts, in a small heap, with a clock that the test moves. In every second life its journal has
 * no limit but a small volume. Where the system lets no user mount one, it has a small limit in every life.
 */
final class Node implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("turnout.patience", 30));
    static final int MIB = 1 << 20;
    static final int MEMORY_BYTES = MIB;
    private static final int VOLUME_MIB = 96;
    private static final int RETAIN_MIB = 4;
    private static final int LAST_DAY = 1000;
    private static final String CONFIG = """
            http.listen = '127.0.0.1:0'
            limits = { queue-memory = '1 MiB', consumer-timeout = '0s' }
            journal = { retain-size = '%d MiB', min-free = '16 MiB' }
            """;

    private final Path disk;
    private final Path daysBack;
    private final Optional<Volume> volume;
    private Served server;
    private Api api;
    private Connection publishing;
    private Connection consuming;
    private Future<?> watchdog = new CompletableFuture<>();
    private int lives;
    /** For declarations. */
    Channel channel;

    Node(Path scratch) throws IOException {
        disk = Files.createDirectory(scratch.resolve("disk"));
        daysBack = scratch.resolve("days-back");
        volume = Volume.mount(disk, VOLUME_MIB);
        setDay(0);
    }

    void start() throws Exception {
        lives++;
        server = Served.start(
                disk.resolve("data"),
                CONFIG.formatted(isBoundByVolume() ? 8192 : RETAIN_MIB),
                volume.map(Volume::launcher).orElse(List.of()),
                List.of("-Xmx64m", "-XX:+ExitOnOutOfMemoryError", SetClock.flag(daysBack)));
        watchNextStep();
        api = Api.guest(server.port("http"));
        publishing = server.connect();
        consuming = server.connect();
        channel = newChannel();
    }

    void stop(boolean kill) {
        assertThat(kill ? server.kill() : server.stop()).doesNotContain("SEVERE", "Exception");
        publishing.abort(0);
        consuming.abort(0);
    }

    boolean isBoundByVolume() {
        return volume.isPresent() && lives % 2 == 0;
    }

    Channel newChannel() throws IOException {
        return consuming.createChannel();
    }

    Channel newPublisher() throws IOException {
        Channel publisher = publishing.createChannel();
        publisher.confirmSelect();
        return publisher;
    }

    void setDay(int day) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(daysBack.toFile(), "rw")) {
            file.setLength(LAST_DAY - day); // in one step, since the server reads it all the time
        }
    }

    /** Returns once all that the server has done is on disk: it has one log, and a durable declaration waits for its sync. */
    void sync() throws IOException {
        channel.queueDeclare("sync", true, false, false, null);
        channel.queueDelete("sync");
    }

    /** Waits until the metrics are as expected and nobody is blocked. Memory must be within its limit throughout. */
    void await(Map<String, Long> expected) {
        watchNextStep();
        Map<String, Long> wanted = new TreeMap<>(expected);
        wanted.put("blocked", 0L);
        eventually(() -> {
            Map<String, Long> shown = metrics();
            requireMemoryBounds(shown);
            assertThat(wanted.keySet().stream()
                            .filter(name -> !wanted.get(name).equals(shown.get(name)))
                            .map(name -> name + " is " + shown.get(name) + ", not " + wanted.get(name)))
                    .isEmpty();
        });
    }

    /** Messages that take over a quarter of their files may keep them. Others are copied forward, for which there is a fifth. */
    void awaitDiskBound(long neededBytes) {
        if (!isBoundByVolume()) {
            eventually(() -> assertThat(Volume.bytesIn(data()))
                    .as("bytes on disk, with at most %d needed", neededBytes)
                    .isLessThan(2L * RETAIN_MIB * MIB + 5 * neededBytes));
        }
    }

    /** Returns each value by its name, and for a queue's or a memory account's by that and its own. */
    Map<String, Long> metrics() {
        Map<String, Long> metrics = new TreeMap<>();
        for (String line : api.page("/metrics").body().lines().toList()) {
            if (line.startsWith("turnout_")) {
                int space = line.lastIndexOf(' ');
                String name = line.substring("turnout_".length(), space)
                        .replaceFirst("\\{.*(?:queue|account)=\"(\\w+)\".*", " $1");
                metrics.put(name, (long) Double.parseDouble(line.substring(space + 1)));
            }
        }
        return metrics;
    }

    long waitingLetters(String queue) {
        return api.get("queues/%2F/" + queue).get("messages_dlx").asLong();
    }

    Path data() {
        return volume.map(Volume::fromOutside).orElse(disk).resolve("data");
    }

    /** Ends the server, and returns its files and its log. */
    String postMortem() {
        String files = Program.start("du", "-ak", data()).result().stdout();
        try {
            server.program().process().destroyForcibly();
            return files + server.program().result().stderr();
        } catch (RuntimeException alreadyStopped) {
            return files;
        }
    }

    /** Kills a server that takes too long over the next step, since a blocked connection's calls have no deadline. */
    private void watchNextStep() {
        watchdog.cancel(false);
        Process process = server.program().process();
        Executor later = CompletableFuture.delayedExecutor(2 * PATIENCE.toSeconds(), TimeUnit.SECONDS);
        watchdog = CompletableFuture.runAsync(process::destroyForcibly, later);
    }

    @Override
    public void close() {
        Optional.ofNullable(server).ifPresent(Served::close);
        volume.ifPresent(Volume::close);
    }

    /** Publishers stop a quarter past the limit on messages, and no account may reach twice its own. */
    private static void requireMemoryBounds(Map<String, Long> metrics) {
        metrics.forEach((name, bytes) -> {
            long bound = name.equals("memory_used_bytes")
                    ? MEMORY_BYTES * 5L / 4
                    : name.startsWith("memory_account_used") ? 2 * metrics.get(name.replace("used", "limit")) : bytes;
            if (bytes > bound) { // no assertion, which would be tried again
                throw new IllegalStateException(name + " is " + bytes + ", over " + bound);
            }
        });
    }

    private static void eventually(Runnable assertion) {
        long start = System.nanoTime();
        while (true) {
            try {
                assertion.run();
                return;
            } catch (AssertionError e) {
                long waited = System.nanoTime() - start;
                if (waited > PATIENCE.toNanos()) {
                    throw e;
                }
                LockSupport.parkNanos(waited / 4);
            }
        }
    }
}
