package io.turnout.server.scale;

import io.turnout.server.cli.Turnout;
import io.turnout.testsupport.Program;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs {@code turnout} in a process of its own, which ends at its first {@link OutOfMemoryError}. */
final class SmallHeap {
    static final boolean LONG = Boolean.getBoolean("turnout.long");

    private SmallHeap() {}

    static Program turnout(int heapMebibytes, Object... arguments) {
        List<Object> command =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-Xmx" + heapMebibytes + "m", "-XX:+ExitOnOutOfMemoryError", Turnout.class.getName()));
        command.addAll(List.of(arguments));
        return Program.java(command.toArray()).within(Duration.ofMinutes(20));
    }
}
