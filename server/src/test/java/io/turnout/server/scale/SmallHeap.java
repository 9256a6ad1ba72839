package io.turnout.server.scale;

import io.turnout.server.cli.Turnout;
import io.turnout.testsupport.Program;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs a program in a process of its own, which ends at its first {@link OutOfMemoryError}. */
final class SmallHeap {
    static final Duration PATIENCE = Duration.ofMinutes(20);

    private SmallHeap() {}

    static Program turnout(int heapMebibytes, Object... arguments) {
        return java(heapMebibytes, List.of(), Turnout.class, arguments);
    }

    static Program java(int heapMebibytes, List<String> flags, Class<?> main, Object... arguments) {
        List<Object> command =
                new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(flags);
        command.addAll(List.of("-Xmx" + heapMebibytes + "m", "-XX:+ExitOnOutOfMemoryError", main.getName()));
        command.addAll(List.of(arguments));
        return Program.java(command.toArray()).within(PATIENCE);
    }
}
