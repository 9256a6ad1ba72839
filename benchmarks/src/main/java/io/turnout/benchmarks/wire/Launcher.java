package io.turnout.benchmarks.wire;

import static io.turnout.benchmarks.load.Protocol.AMQP;
import static io.turnout.benchmarks.load.Protocol.AMQP_TLS;
import static io.turnout.benchmarks.load.Protocol.NATS;
import static io.turnout.benchmarks.load.Protocol.STOMP;
import static io.turnout.benchmarks.load.Protocol.STOMP_TLS;
import static io.turnout.benchmarks.load.Protocol.STOMP_WEBSOCKET;
import static io.turnout.benchmarks.load.Protocol.STOMP_WEBSOCKET_TLS;

import io.turnout.benchmarks.Jmh;
import io.turnout.benchmarks.ServerJar;
import io.turnout.benchmarks.load.Protocol;
import io.turnout.server.cli.Turnout;
import io.turnout.testsupport.Ports;
import io.turnout.testsupport.Program;
import io.turnout.testsupport.RabbitMqNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Starts a broker on free loopback ports. Turnout has its defaults; the Java peers get a JVM tuned for throughput. */
final class Launcher {
    static final int HEAP_WITHOUT_GC_MIB = 64;

    private static final List<String> WITHOUT_GC = List.of(
            "-XX:+UnlockExperimentalVMOptions",
            "-XX:+UseEpsilonGC",
            // Or each thread sets aside up to 4 MiB that it may never use.
            "-XX:EpsilonMaxTLABSize=64k",
            "-Xmx" + HEAP_WITHOUT_GC_MIB + "m");
    private static final List<String> TUNED =
            List.of("-XX:+UseParallelGC", "-Xms2g", "-Dio.netty.leakDetection.level=disabled");

    private static final Map<Protocol, String> OPTIONS = Map.of(
            AMQP_TLS,
            "--amqps",
            STOMP_TLS,
            "--stomps",
            STOMP_WEBSOCKET,
            "--stomp-ws",
            STOMP_WEBSOCKET_TLS,
            "--stomp-wss");

    private final int[] ports = Ports.free(Protocol.values().length + 1);
    private final Path directory;
    private final Set<Protocol> wanted;
    private final Certificate certificate;

    /** TLS and WebSocket are set up only if they are wanted. */
    Launcher(Path directory, Set<Protocol> wanted, Certificate certificate) {
        this.directory = directory;
        this.wanted = wanted;
        this.certificate = certificate;
    }

    Running start(Broker broker) throws IOException {
        return switch (broker) {
            case TURNOUT -> turnout(List.of(), "--data=" + directory);
            case TURNOUT_IN_MEMORY -> turnout(List.of(), "--memory");
            case TURNOUT_WITHOUT_GC -> turnout(WITHOUT_GC, "--data=" + directory);
            case EMBEDDED_ENGINE -> java(onServerJar(List.of()), IdleEngineMain.class);
            case QPID -> java(TUNED, QpidMain.class, port(AMQP), directory);
            case ARTEMIS -> java(TUNED, ArtemisMain.class, port(STOMP), directory, "journal");
            case ARTEMIS_IN_MEMORY -> java(TUNED, ArtemisMain.class, port(STOMP), directory, "memory");
            case ACTIVEMQ -> java(TUNED, ActiveMqMain.class, port(STOMP), directory);
            case RABBITMQ -> rabbitMq();
            case NATS -> nats();
        };
    }

    /** Debian installs it outside an ordinary user's path. */
    static Optional<Path> natsServer() {
        String folders = System.getenv("PATH") + File.pathSeparator + "/usr/sbin";
        return Stream.of(folders.split(File.pathSeparator))
                .map(folder -> Path.of(folder, "nats-server"))
                .filter(Files::isExecutable)
                .findFirst();
    }

    private Running turnout(List<String> flags, String storage) {
        List<Object> words = new ArrayList<>(List.of("serve", storage, "--http=127.0.0.1:" + ports[ports.length - 1]));
        words.addAll(List.of("--amqp", port(AMQP), "--stomp", port(STOMP)));
        wanted.stream()
                .filter(OPTIONS::containsKey)
                .forEach(protocol -> words.add(OPTIONS.get(protocol) + "=" + port(protocol)));
        if (wanted.stream().anyMatch(Protocol::isTls)) {
            words.addAll(List.of("--tls-cert", certificate.file(), "--tls-key", certificate.keyFile()));
        }
        return java(onServerJar(flags), Turnout.class, words.toArray());
    }

    private static List<String> onServerJar(List<String> flags) {
        String classPath = ServerJar.path() + File.pathSeparator + ServerJar.ownClasses();
        return Stream.concat(flags.stream(), Stream.of("-cp", classPath)).toList();
    }

    private Running java(List<String> flags, Class<?> main, Object... arguments) {
        List<Object> words = new ArrayList<>(Jmh.forkFlags()); // they hold what turnout.jar's manifest stands for
        words.addAll(flags);
        words.addAll(List.of(Hosted.class.getName(), main.getName()));
        words.addAll(List.of(arguments));
        return new RunningJvm(this::port, () -> Program.java(words.toArray()));
    }

    private Running rabbitMq() {
        List<String> plugins = new ArrayList<>();
        List<String> settings = new ArrayList<>();
        if (wanted.contains(STOMP_WEBSOCKET) || wanted.contains(STOMP_WEBSOCKET_TLS)) {
            plugins.add("rabbitmq_web_stomp");
            settings.addAll(List.of("web_stomp.tcp.ip = 127.0.0.1", "web_stomp.tcp.port = " + port(STOMP_WEBSOCKET)));
        }
        if (wanted.contains(STOMP_WEBSOCKET_TLS)) {
            settings.addAll(
                    List.of("web_stomp.ssl.ip = 127.0.0.1", "web_stomp.ssl.port = " + port(STOMP_WEBSOCKET_TLS)));
            settings.add("web_stomp.ssl.certfile = " + certificate.file());
            settings.add("web_stomp.ssl.keyfile = " + certificate.keyFile());
        }
        if (wanted.contains(AMQP_TLS) || wanted.contains(STOMP_TLS)) {
            settings.add("listeners.ssl.1 = 127.0.0.1:" + port(AMQP_TLS));
            settings.add("stomp.listeners.ssl.1 = 127.0.0.1:" + port(STOMP_TLS));
            settings.add("ssl_options.certfile = " + certificate.file());
            settings.add("ssl_options.keyfile = " + certificate.keyFile());
        }
        return new RunningRabbitMq(this::port, RabbitMqNode.startWithPlugins(plugins, settings.toArray(String[]::new)));
    }

    private Running nats() throws IOException {
        Path settings = Files.writeString(directory.resolve("nats.conf"), """
                listen: 127.0.0.1:%d
                max_payload: 16MB
                max_pending: 256MB
                """.formatted(port(NATS)));
        return new RunningProgram(this::port, () -> Program.start(natsServer().orElseThrow(), "--config", settings));
    }

    @SuppressWarnings("EnumOrdinal") // never stored
    private int port(Protocol protocol) {
        return ports[protocol.ordinal()];
    }
}
