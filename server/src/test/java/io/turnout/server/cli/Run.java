package io.turnout.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.turnout.testsupport.Program;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** One command, run on a thread of this JVM. */
final class Run implements Terminal, AutoCloseable {
    private final InputStream in;
    private final OutputStream out;
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final CompletableFuture<Runnable> stop = new CompletableFuture<>();
    private final CompletableFuture<Integer> exitCode;

    Run(InputStream in, OutputStream out, Object... arguments) {
        this.in = in;
        this.out = out;
        String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
        exitCode = CompletableFuture.supplyAsync(() -> Turnout.run(this, words), task -> new Thread(task).start());
    }

    static Run of(Object... arguments) {
        return withInput("", arguments);
    }

    static Run withInput(String input, Object... arguments) {
        return new Run(new ByteArrayInputStream(input.getBytes(UTF_8)), new ByteArrayOutputStream(), arguments);
    }

    /** Runs a command in a JVM of its own, which can be sent real signals. */
    static Program asProcess(Object... arguments) {
        List<Object> command =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.add(Turnout.class.getName());
        command.addAll(List.of(arguments));
        return Program.java(command.toArray());
    }

    /** Waits for success, and returns standard output. */
    String output() {
        assertThat(exitCode.join()).as(this::errors).isZero();
        return stdout();
    }

    List<String> keys() {
        return output().lines()
                .map(line -> line.replaceAll(".*\"key\":\"([^\"]*)\".*", "$1"))
                .toList();
    }

    /** Waits for this exit code, and returns standard error. */
    String exitsWith(int code) {
        assertThat(exitCode.join()).as(this::errors).isEqualTo(code);
        return errors();
    }

    Run awaitPrinted(String text) {
        while (!exitCode.isDone()
                && !(stdout() + errors()).contains(text)
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(1_000_000);
        }
        assertThat(stdout() + errors()).contains(text);
        return this;
    }

    String stdout() {
        return out instanceof ByteArrayOutputStream bytes ? bytes.toString(UTF_8) : "";
    }

    String errors() {
        return err.toString(UTF_8);
    }

    /** Does what SIGTERM does, and waits for the end. */
    @Override
    public void close() {
        CompletableFuture.anyOf(stop, exitCode).join();
        if (!exitCode.isDone()) {
            stop.join().run();
        }
        exitCode.join();
    }

    @Override
    public InputStream in() {
        return in;
    }

    @Override
    public OutputStream out() {
        return out;
    }

    @Override
    public PrintStream err() {
        return new PrintStream(err, true, UTF_8);
    }

    @Override
    public boolean showsProgress() {
        return false;
    }

    @Override
    public String askSecret(String prompt) {
        return null;
    }

    @Override
    public void onStop(Runnable action) {
        stop.complete(action);
    }
}
