package io.turnout.server.cli;

import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.ProcessBuilder.Redirect;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.channels.Channels;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The real process. */
final class SystemTerminal implements Terminal {
    private static final Duration SAME_REQUEST = Duration.ofSeconds(1);
    private static final int INTERRUPTED = 130;

    private final OutputStream out = new FileOutputStream(FileDescriptor.out);

    @Override
    public InputStream in() {
        return Channels.newInputStream(new FileInputStream(FileDescriptor.in).getChannel());
    }

    @Override
    public OutputStream out() {
        return out;
    }

    @Override
    public PrintStream err() {
        return System.err;
    }

    /** {@link System#console} looks at standard input and output, which these commands often have redirected. */
    @Override
    public boolean showsProgress() {
        try {
            Process test = new ProcessBuilder("test", "-t", "2")
                    .redirectError(Redirect.INHERIT)
                    .start();
            return test.onExit().join().exitValue() == 0;
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    @SuppressWarnings("SystemConsoleNull") // null on Java 17 and 25 when there is no terminal
    public @Nullable String askSecret(String prompt) {
        Console console = System.console();
        if (console == null) {
            return null;
        }
        char[] typed = console.readPassword("%s", prompt);
        return typed == null ? "" : new String(typed);
    }

    /**
     * A shutdown hook would not do: it races with the hooks that close Chronicle and the log, and cannot exit with 0.
     * The JDK exports {@code sun.misc.Signal} for this, but naming it draws a warning that cannot be suppressed.
     */
    @Override
    public void onStop(Runnable stop) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            MethodHandle run = MethodHandles.lookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(withEscape(stop));
            Object handler =
                    MethodHandleProxies.asInterfaceInstance(handlerType, MethodHandles.dropArguments(run, 0, signal));
            for (String name : List.of("INT", "TERM")) {
                signal.getMethod("handle", signal, handlerType)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("this JVM does not let a program handle signals", e);
        }
    }

    /** A later signal ends the process at once. One that follows closely does not: {@code timeout} sends two. */
    private static Runnable withEscape(Runnable stop) {
        AtomicReference<Instant> first = new AtomicReference<>();
        return () -> {
            Instant now = Instant.now();
            Instant earlier = first.compareAndExchange(null, now);
            if (earlier == null) {
                stop.run();
            } else if (now.isAfter(earlier.plus(SAME_REQUEST))) {
                Runtime.getRuntime().halt(INTERRUPTED);
            }
        };
    }
}
