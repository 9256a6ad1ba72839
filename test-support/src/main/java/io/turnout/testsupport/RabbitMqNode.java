package io.turnout.testsupport;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * A private RabbitMQ on free loopback ports, run by {@code tools/rabbitmq-node}. Log in as guest/guest.
 *
 * <p>It takes seconds to start, so tests that leave it running share one through {@link SharedRabbitMq}.
 */
public final class RabbitMqNode implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

    private final Scratch scratch = Scratch.create();
    private final Path script = scratch.copy(RabbitMqNode.class, "rabbitmq-node");
    private final int[] ports = Ports.free(4);
    // The node is detached, so it would outlive an interrupted test run.
    private final Thread stopOnExit = new Thread(this::remove);

    private RabbitMqNode() {}

    /** Whether Debian's {@code rabbitmq-server} package is installed. */
    public static boolean isInstalled() {
        return Files.isExecutable(Path.of("/usr/lib/rabbitmq/bin/rabbitmq-server"));
    }

    /** Starts a node, with any more lines for its {@code rabbitmq.conf}, and returns once it accepts connections. */
    public static RabbitMqNode start(String... configuration) {
        RabbitMqNode node = new RabbitMqNode();
        Runtime.getRuntime().addShutdownHook(node.stopOnExit);
        try {
            Files.write(node.directory().resolve("extra.conf"), List.of(configuration));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        node.resume();
        return node;
    }

    /** Returns the AMQP port on 127.0.0.1. */
    public int amqpPort() {
        return ports[0];
    }

    /** Returns the STOMP port on 127.0.0.1. */
    public int stompPort() {
        return ports[1];
    }

    /** Returns the URI of the default virtual host, with the guest's login. */
    public String amqpUri() {
        return "amqp://guest:guest@127.0.0.1:" + amqpPort() + "/%2F";
    }

    /** Returns the directory of the node's data and logs. */
    public Path directory() {
        return scratch.path();
    }

    /** Returns the id of the broker's process. */
    public long pid() {
        return Long.parseLong(
                Program.start("bash", script, "pid", directory()).output().strip());
    }

    /** Stops the node and keeps its data. */
    public void stop() {
        Program.start("bash", script, "stop", directory()).output();
    }

    /** Starts a stopped or killed node again, on the same ports and data. */
    public void resume() {
        ProcessBuilder start = new ProcessBuilder(
                "bash", script.toString(), "start", directory().toString(), "" + amqpPort(), "" + stompPort());
        start.environment().put("EPMD_PORT", "" + ports[2]);
        start.environment().put("DIST_PORT", "" + ports[3]);
        start.environment().put("START_TIMEOUT", "" + START_TIMEOUT.toSeconds());
        Program.start(start).within(START_TIMEOUT.plusMinutes(1)).output();
    }

    /** Stops the node and deletes its data. */
    @Override
    public void close() {
        if (Runtime.getRuntime().removeShutdownHook(stopOnExit)) {
            remove();
        }
    }

    private void remove() {
        stop();
        scratch.close();
    }
}
