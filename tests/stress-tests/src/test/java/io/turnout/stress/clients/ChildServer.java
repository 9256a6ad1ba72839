package io.turnout.stress.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.testsupport.Program;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A journalling server in a process of its own, with 256 MiB of heap and as much direct memory. */
final class ChildServer implements AutoCloseable {
    private static final int SIGTERM_EXIT = 143;

    private final Program program;
    private final Map<Dialect, InetSocketAddress> addresses = new EnumMap<>(Dialect.class);
    private int measurements;

    ChildServer(Path directory, String retainSize) throws IOException {
        Path config = directory.resolve("turnout.toml");
        Files.writeString(config, "[journal]\nretain-size = \"" + retainSize + "\"\n");
        List<Object> command =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        // Every buffer is still tracked, but full traces for 10,000 sockets' would take a third of the heap.
        command.addAll(List.of("-Dio.netty.leakDetection.targetRecords=0", "-XX:MaxJavaStackTraceDepth=30"));
        // A full collection otherwise leaves some dead objects in place, which would count as live.
        command.addAll(List.of("-Xmx256m", "-XX:MarkSweepDeadRatio=0", ProbedServer.class.getName(), "serve"));
        command.addAll(List.of("--config", config, "--data", directory.resolve("data")));
        command.addAll(List.of("--amqp=0", "--stomp=0", "--http=off"));
        program = Program.java(command.toArray());
        String ready = program.awaitLine("ready");
        for (Dialect dialect : Dialect.values()) {
            String port = ready.replaceFirst(".* " + dialect.name().toLowerCase(Locale.ROOT) + "=[^:]+:(\\d+).*", "$1");
            addresses.put(dialect, new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(port)));
        }
        measure(); // the first one starts tracking buffers
    }

    Peer dial(Dialect dialect) throws IOException {
        return new Peer(dialect, addresses.get(dialect), false);
    }

    /** Dials with a receive buffer so small that the server soon has to keep what the peer does not read. */
    Peer dialNarrow(Dialect dialect) throws IOException {
        return new Peer(dialect, addresses.get(dialect), true);
    }

    Footprint measure() throws IOException {
        String label = "measurement " + ++measurements + ": ";
        OutputStream in = program.process().getOutputStream();
        in.write((label + "\n").getBytes(UTF_8));
        in.flush();
        return Footprint.parse(program.awaitLine(label).substring(label.length()));
    }

    /** Stops the server, which must have lost no buffer, logged no error and never run out of memory. */
    @Override
    public void close() throws IOException {
        try (program) {
            measure();
            program.process().toHandle().destroy();
            Program.Result result = program.result();
            assertThat(result.stderr().lines().filter(line -> line.matches(".*(LEAK|SEVERE|Error|Exception).*")))
                    .withFailMessage(() -> "the server logged:\n" + result.stderr())
                    .isEmpty();
            assertThat(result.exitCode()).isIn(0, SIGTERM_EXIT);
        }
    }
}
