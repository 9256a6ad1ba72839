package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.Allocations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Runs a Java broker's main class. For each byte on standard input it prints how much the other threads have allocated,
 * the heap in use and the time spent compiling; and when that input ends, so does the process.
 */
public final class Hosted {
    private Hosted() {}

    /** Takes the main class, then its arguments. */
    public static void main(String[] arguments) throws ReflectiveOperationException {
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            thread.getThreadGroup().uncaughtException(thread, failure);
            Runtime.getRuntime().halt(1);
        });
        Logger.getLogger("").setLevel(Level.WARNING); // at INFO, Artemis audits every message
        new Thread(Hosted::answer).start();
        Class.forName(arguments[0]).getMethod("main", String[].class).invoke(null, (Object)
                Arrays.copyOfRange(arguments, 1, arguments.length));
    }

    static String answerTo(int question) {
        return "counters at " + question + ": ";
    }

    private static void answer() {
        Allocations allocations = new Allocations();
        try {
            for (int question = 1; System.in.read() >= 0; question++) {
                long all = allocations.ofOtherThreads();
                long heap = Runtime.getRuntime().totalMemory()
                        - Runtime.getRuntime().freeMemory();
                long compiling = ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
                System.out.println(answerTo(question) + all + " " + heap + " " + compiling);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }
}
