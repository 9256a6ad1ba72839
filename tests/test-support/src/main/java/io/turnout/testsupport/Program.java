package io.turnout.testsupport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * A running outside program. Every wait has a deadline, and a failure shows all that the program printed.
 *
 * <pre>{@code
 * String out = Program.start("amqp-get", "--port", port, "-q", "jobs").output();
 *
 * try (Program subscriber = Program.python(getClass(), "subscribe.py", port)) {
 *     subscriber.awaitLine("ready");
 *     publish();
 *     assertThat(subscriber.output()).contains("hello");
 * }
 * }</pre>
 */
public final class Program implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(2);

    private final List<String> command;
    private final Scratch scratch = Scratch.create();
    private final Path stdout = scratch.path().resolve("stdout");
    private final Path stderr = scratch.path().resolve("stderr");
    private final Process process;
    private Duration patience = Duration.ofSeconds(90);

    /** How a program ended, and what it printed. */
    public record Result(int exitCode, String stdout, String stderr) {}

    private Program(ProcessBuilder builder) {
        command = List.copyOf(builder.command());
        try {
            process = builder.redirectOutput(stdout.toFile())
                    .redirectError(stderr.toFile())
                    .start();
        } catch (IOException e) {
            scratch.close();
            throw new UncheckedIOException("cannot run " + command.get(0) + "; is it installed? See .ci/packages", e);
        }
    }

    /** Starts a command. Each word is turned to text, so ports and paths go as they are. */
    public static Program start(Object... command) {
        return start(new ProcessBuilder(words(List.of(), command)));
    }

    /** Starts a command that needs its own directory, environment or input. */
    public static Program start(ProcessBuilder builder) {
        return new Program(builder);
    }

    /** Starts a test resource, named as for {@link Class#getResource}, on the Python that sees Debian's packages. */
    public static Program python(Class<?> owner, String script, Object... arguments) {
        URL resource = owner.getResource(script);
        if (resource == null) {
            throw new IllegalArgumentException("no resource " + script + " beside " + owner.getName());
        }
        try {
            List<String> python =
                    List.of("/usr/bin/python3", "-uB", Path.of(resource.toURI()).toString());
            return start(new ProcessBuilder(words(python, arguments)));
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Starts another JVM on this one's class path. The arguments are JVM flags, a main class and its arguments. */
    public static Program java(Object... arguments) {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return start(new ProcessBuilder(words(List.of(java, "-cp", System.getProperty("java.class.path")), arguments)));
    }

    private static List<String> words(List<String> first, Object[] rest) {
        List<String> words = new ArrayList<>(first);
        for (Object word : rest) {
            words.add(word.toString());
        }
        return words;
    }

    /** Sets how long each wait may take; 90 seconds unless set. */
    public Program within(Duration patience) {
        this.patience = patience;
        return this;
    }

    /** Writes the program's whole standard input. */
    public Program input(String text) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(text.getBytes(UTF_8));
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the process, for its id or to signal it. */
    public Process process() {
        return process;
    }

    /** Waits for a whole line that holds {@code text}, on either output, and returns it. */
    public String awaitLine(String text) {
        await("print \"" + text + "\"", () -> !process.isAlive() || line(text).isPresent());
        return line(text).orElseThrow(() -> failure("ended before it printed \"" + text + "\""));
    }

    private Optional<String> line(String text) {
        return (wholeLines(stdout) + wholeLines(stderr))
                .lines()
                .filter(line -> line.contains(text))
                .findFirst();
    }

    /** Waits for the program to end, however it does, and closes it. */
    public Result result() {
        try {
            await("end", () -> !process.isAlive());
            return new Result(process.exitValue(), read(stdout), read(stderr));
        } finally {
            close();
        }
    }

    /** Waits for the program to succeed, closes it, and returns its standard output. */
    public String output() {
        Result result = result();
        if (result.exitCode() != 0) {
            throw failure("exited with " + result.exitCode(), result.stdout(), result.stderr());
        }
        return result.stdout();
    }

    /** Kills the program and its children, if they still run. */
    @Override
    public void close() {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        children.forEach(ProcessHandle::destroyForcibly);
        scratch.close();
    }

    private void await(String what, BooleanSupplier done) {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!done.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
                throw failure("did not " + what + " within " + patience.toSeconds() + " s");
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    private IllegalStateException failure(String what) {
        return failure(what, read(stdout), read(stderr));
    }

    private IllegalStateException failure(String what, String out, String err) {
        return new IllegalStateException(
                String.join(" ", command) + " " + what + "\n--- stdout\n" + out + "\n--- stderr\n" + err);
    }

    private static String wholeLines(Path file) {
        String text = read(file);
        return text.substring(0, text.lastIndexOf('\n') + 1);
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
