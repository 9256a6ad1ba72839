package io.turnout.server.cli;

import io.turnout.journal.spi.JournalAccess;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Runs the benchmarks beside their peers, and prints one table.")
final class BenchCommand extends TurnoutCommand {
    @Parameters(
            paramLabel = "NAME",
            description = "Runs only the lines that hold all these words, such as matching or wire durable.")
    List<String> words = new ArrayList<>();

    @Option(
            names = "--report",
            paramLabel = "DIR",
            description = "Also writes the table, as it grows, and charts there.")
    @Nullable
    Path report;

    @Option(names = "--brief", description = "Runs each line for a moment, to see that it works.")
    boolean brief;

    BenchCommand(Terminal terminal) {
        super(terminal);
    }

    /** The benchmarks are a program of their own, so that the server holds no peer. */
    @Override
    public Integer call() throws IOException, URISyntaxException, InterruptedException {
        Path own = Path.of(
                getClass().getProtectionDomain().getCodeSource().getLocation().toURI());
        Path jar = own.resolve("../../../benchmarks/target/benchmarks.jar").normalize();
        if (!Files.exists(jar)) {
            throw new IOException(jar + " is missing; run ./turnout bench in a checkout, which builds it");
        }
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(List.of(java, "-cp", jar.toString(), "-Dbrief=" + brief));
        command.addAll(JournalAccess.JVM_FLAGS);
        if (report != null) {
            command.add("-Dreport=" + report);
        }
        command.add("io.turnout.benchmarks.runner.Bench");
        command.addAll(words);
        Process bench = new ProcessBuilder(command).inheritIO().start();
        terminal.onStop(bench::destroy);
        return bench.waitFor();
    }
}
