package io.turnout.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;

/**
 * Ends the process when a thread dies of an {@link OutOfMemoryError}. The server would otherwise hold its ports and answer nobody,
 * and the journal is made to survive a halt. All that this needs is loaded beforehand, as nothing can be by then.
 */
final class OutOfMemoryHalt implements Thread.UncaughtExceptionHandler {
    private final byte[] lastWords =
            "turnout: out of memory; if it is the heap, give the JVM more with -Xmx\n".getBytes(UTF_8);
    private final FileOutputStream err = new FileOutputStream(FileDescriptor.err);
    private final Runtime runtime = Runtime.getRuntime();

    private OutOfMemoryHalt() {}

    static void install() throws IOException {
        OutOfMemoryHalt handler = new OutOfMemoryHalt();
        // Each of these does nothing but load classes.
        isFatal(new IllegalStateException());
        handler.err.write(handler.lastWords, 0, 0);
        handler.runtime.removeShutdownHook(Thread.currentThread());
        Thread.setDefaultUncaughtExceptionHandler(handler);
    }

    private static boolean isFatal(Throwable failure) {
        // Closing a resource on the way out can wrap it.
        return failure instanceof OutOfMemoryError || failure.getCause() instanceof OutOfMemoryError;
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        if (isFatal(failure)) {
            try {
                err.write(lastWords, 0, lastWords.length);
            } catch (IOException nobodyListens) {
                // The exit code still reports the failure.
            }
            runtime.halt(1);
        }
        System.getLogger(OutOfMemoryHalt.class.getName())
                .log(System.Logger.Level.ERROR, thread.getName() + " failed", failure);
    }
}
