package io.turnout.benchmarks.wire;

import io.turnout.benchmarks.load.Protocol;
import io.turnout.testsupport.Program;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A broker's process, which may not accept connections yet. */
final class Running implements AutoCloseable {
    private final int port;
    private final int stompPort;
    private final ProcessHandle process;
    private final @Nullable Program hosted;
    private final Runnable stop;
    private int questions;

    /** @param hosted the process, if it runs under {@link Hosted} */
    Running(int port, int stompPort, ProcessHandle process, @Nullable Program hosted, Runnable stop) {
        this.port = port;
        this.stompPort = stompPort;
        this.process = process;
        this.hosted = hosted;
        this.stop = stop;
    }

    int port(Protocol protocol) {
        return protocol == Protocol.STOMP ? stompPort : port;
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** Returns what a Java broker printed before it ended. */
    String lastWords() {
        return hosted == null || isAlive() ? "" : "\n" + hosted.result().stderr();
    }

    Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** Returns the heap that the broker has allocated so far, or NaN if it is not a JVM. */
    double allocatedBytes() throws IOException {
        if (hosted == null) {
            return Double.NaN;
        }
        OutputStream input = hosted.process().getOutputStream();
        input.write('\n');
        input.flush();
        String prefix = Hosted.answerTo(++questions);
        return Long.parseLong(hosted.awaitLine(prefix).substring(prefix.length()));
    }

    @Override
    public void close() {
        stop.run();
    }
}
