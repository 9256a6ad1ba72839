package io.turnout.server.durability;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import io.turnout.server.cli.Turnout;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** {@code turnout serve} in a process of its own. */
public record Served(Program program) implements AutoCloseable {
    /** The least there is, so that files roll, retention runs and messages are copied forward all the time. */
    static final String SMALL_JOURNAL = "journal = { retain-size = '4 MiB', min-free = '16 MiB' }";

    /**
     * Starts a server without waiting for it. The launcher's words go before {@code java}, and the flags after. HTTP is off
     * unless the configuration has {@code http.listen}.
     */
    public static Served start(Path data, String config, List<?> launcher, List<String> flags) throws IOException {
        String http = config.contains("http.listen") ? "" : "http.listen = 'off'\n";
        Path file = Files.writeString(Files.createTempFile("turnout-", ".toml"), http + config);
        file.toFile().deleteOnExit();
        return new Served(turnout(launcher, flags, "serve", "--config", file, "--data", data, "--amqp=0", "--stomp=0"));
    }

    static Served start(Path data, String config, Object... launcher) throws IOException {
        return start(data, config, List.of(launcher), List.of());
    }

    static Program turnout(List<?> launcher, List<String> flags, Object... arguments) {
        List<Object> command = new ArrayList<>(launcher);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java"));
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx256m"));
        command.addAll(flags);
        command.addAll(List.of("-cp", PackedClassPath.VALUE, Turnout.class.getName()));
        command.addAll(List.of(arguments));
        return Program.start(command.toArray());
    }

    public static void await(Callable<Boolean> condition) {
        Awaitility.await()
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollInterval(Duration.ofMillis(2))
                .atMost(Duration.ofSeconds(90))
                .until(condition);
    }

    /** Returns the journal's files of batches, oldest first. */
    public static List<Path> files(Path data) {
        try (Stream<Path> all = Files.walk(data)) {
            return all.filter(path -> path.toString().endsWith(".cq4")).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    long pid() {
        return program.process().pid();
    }

    public int port(String protocol) {
        return Integer.parseInt(
                program.awaitLine("ready amqp").replaceFirst(".* " + protocol + "=[^:]+:(\\d+).*", "$1"));
    }

    public Connection connect() throws IOException, TimeoutException {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(port("amqp"));
        factory.setAutomaticRecoveryEnabled(false);
        factory.setRequestedHeartbeat(0);
        factory.setHandshakeTimeout(90_000);
        factory.setExceptionHandler(new ForgivingExceptionHandler() {
            @Override
            protected void log(String message, Throwable cause) {
                // Most connections end in a reset.
            }
        });
        return factory.newConnection();
    }

    /** Sends SIGKILL, and returns the log. */
    public String kill() {
        assertThat(program.process().isAlive())
                .as(() -> program.result().stderr())
                .isTrue();
        program.process().toHandle().destroyForcibly();
        return program.result().stderr();
    }

    /** Sends SIGTERM, expects a clean exit, and returns the log. */
    public String stop() {
        program.process().toHandle().destroy();
        Program.Result result = program.result();
        assertThat(result.exitCode()).as(result.stderr()).isZero();
        return result.stderr();
    }

    @Override
    public void close() {
        program.close();
    }
}
