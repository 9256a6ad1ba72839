package io.turnout.benchmarks;

import io.turnout.journal.spi.JournalAccess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.Main;

/** The main class of {@code benchmarks.jar}: JMH's own, with the flags that forks need for Chronicle and Aeron. */
public final class Jmh {
    private Jmh() {}

    /** Returns the flags for a JVM that runs any of the contestants. */
    public static List<String> forkFlags() {
        List<String> flags = new ArrayList<>(JournalAccess.JVM_FLAGS);
        flags.addAll(List.of(
                "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
                "--add-opens=java.base/java.util.zip=ALL-UNNAMED",
                "--enable-native-access=ALL-UNNAMED",
                "-Djmh.shutdownTimeout=0", // a peer's stray threads would hold each fork for 30 s
                "-Dchronicle.analytics.disable=true",
                "-Dchronicle.announcer.disable=true"));
        if (Runtime.version().feature() >= 23) {
            flags.add("--sun-misc-unsafe-memory-access=allow");
        }
        return flags;
    }

    /** Runs JMH with its ordinary options. */
    public static void main(String[] options) throws IOException {
        Stream<String> flags = forkFlags().stream().map(flag -> "-jvmArgsPrepend=" + flag);
        Main.main(Stream.concat(flags, Stream.of(options)).toArray(String[]::new));
    }
}
