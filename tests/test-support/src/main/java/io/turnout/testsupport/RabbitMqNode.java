package io.turnout.testsupport;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
    private final Map<String, String> environment = new HashMap<>();

    private RabbitMqNode() {}

    /** Whether Debian's {@code rabbitmq-server} package is installed. */
    public static boolean isInstalled() {
        return Files.isExecutable(Path.of("/usr/lib/rabbitmq/bin/rabbitmq-server"));
    }

    /** Starts a node, with any more lines for its {@code rabbitmq.conf}, and returns once it accepts connections. */
    public static RabbitMqNode start(String... configuration) {
        return startWithPlugins(List.of(), configuration);
    }

    /** As {@link #start}, with more plugins than STOMP's. */
    public static RabbitMqNode startWithPlugins(List<String> plugins, String... configuration) {
        RabbitMqNode node = new RabbitMqNode();
        node.environment.put("PLUGINS", String.join(",", plugins));
        return node.launch(configuration);
    }

    /** Starts another node in a cluster with this one, which must be closed last. */
    public RabbitMqNode startPeer() {
        RabbitMqNode peer = new RabbitMqNode();
        peer.environment.put("NODE_NAME", "peer" + peer.amqpPort());
        peer.environment.put("EPMD_PORT", "" + ports[2]);
        try {
            Files.copy(directory().resolve(".erlang.cookie"), peer.directory().resolve(".erlang.cookie"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return peer.launch(
                "cluster_formation.peer_discovery_backend = classic_config",
                "cluster_formation.classic_config.nodes.1 = private@localhost");
    }

    private RabbitMqNode launch(String... configuration) {
        // The node is detached, so it would outlive an interrupted run.
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        try {
            Files.write(directory().resolve("extra.conf"), List.of(configuration));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        resume();
        return this;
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
        start.environment().putAll(environment);
        Program.start(start).within(START_TIMEOUT.plusMinutes(1)).output();
    }

    /** Stops the node and deletes its data. */
    @Override
    public synchronized void close() {
        if (Files.exists(script)) {
            stop();
            scratch.close();
        }
    }
}
