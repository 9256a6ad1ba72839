package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.Jmh;
import io.turnout.server.cli.Turnout;
import io.turnout.testsupport.Ports;
import io.turnout.testsupport.Program;
import io.turnout.testsupport.RabbitMqNode;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The contestants, and how each is started. Turnout has its defaults; the Java peers get a JVM tuned for throughput. */
enum Broker {
    TURNOUT("Turnout"),
    TURNOUT_IN_MEMORY("Turnout --memory"),
    RABBITMQ("RabbitMQ"),
    QPID("Qpid"),
    ARTEMIS("Artemis"),
    ARTEMIS_IN_MEMORY("Artemis in memory"),
    NATS("NATS");

    final String label;

    Broker(String label) {
        this.label = label;
    }

    boolean isInstalled() {
        return switch (this) {
            case RABBITMQ -> RabbitMqNode.isInstalled();
            case NATS -> natsServer().isPresent();
            default -> true;
        };
    }

    /** Whether it gets faster as it runs. */
    boolean compilesAtRunTime() {
        return this != RABBITMQ && this != NATS;
    }

    Running start(Path directory) {
        int[] ports = Ports.free(2);
        return switch (this) {
            case TURNOUT -> turnout(ports, "--data=" + directory);
            case TURNOUT_IN_MEMORY -> turnout(ports, "--memory");
            case QPID -> peer(ports, QpidMain.class, ports[0], directory);
            case ARTEMIS -> peer(ports, ArtemisMain.class, ports[1], directory, "journal");
            case ARTEMIS_IN_MEMORY -> peer(ports, ArtemisMain.class, ports[1], directory, "memory");
            case RABBITMQ -> rabbitMq();
            case NATS -> nats(ports[0]);
        };
    }

    /** Runs from the server's own jar, with the flags that its manifest stands for. */
    private static Running turnout(int[] ports, String storage) {
        Path target = Path.of(System.getProperty("java.class.path"))
                .resolveSibling("")
                .toAbsolutePath();
        String classPath =
                target.resolve("../../server/target/turnout.jar") + File.pathSeparator + target.resolve("classes");
        return java(
                ports,
                List.of("-cp", classPath),
                Turnout.class,
                "serve",
                storage,
                "--amqp=" + ports[0],
                "--stomp=" + ports[1]);
    }

    private static Running peer(int[] ports, Class<?> main, Object... arguments) {
        return java(
                ports,
                List.of("-XX:+UseParallelGC", "-Xms2g", "-Dio.netty.leakDetection.level=disabled"),
                main,
                arguments);
    }

    private static Running java(int[] ports, List<String> flags, Class<?> main, Object... arguments) {
        List<Object> words = new ArrayList<>(Jmh.forkFlags());
        words.addAll(flags);
        words.addAll(List.of(Hosted.class.getName(), main.getName()));
        words.addAll(List.of(arguments));
        Program program = Program.java(words.toArray());
        return new Running(ports[0], ports[1], program.process().toHandle(), program, program::close);
    }

    private static Running rabbitMq() {
        RabbitMqNode node = RabbitMqNode.start();
        return new Running(
                node.amqpPort(), node.stompPort(), ProcessHandle.of(node.pid()).orElseThrow(), null, node::close);
    }

    private static Running nats(int port) {
        Program program = Program.start(natsServer().orElseThrow(), "--addr", "127.0.0.1", "--port", port);
        return new Running(port, 0, program.process().toHandle(), null, program::close);
    }

    /** Debian installs it outside an ordinary user's path. */
    private static Optional<Path> natsServer() {
        String folders = System.getenv("PATH") + File.pathSeparator + "/usr/sbin";
        return Stream.of(folders.split(File.pathSeparator))
                .map(folder -> Path.of(folder, "nats-server"))
                .filter(Files::isExecutable)
                .findFirst();
    }
}
