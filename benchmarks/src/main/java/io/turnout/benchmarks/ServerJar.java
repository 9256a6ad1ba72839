package io.turnout.benchmarks;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds the jar that users run, from the benchmarks' own place in a checkout. */
public final class ServerJar {
    private ServerJar() {}

    /** Returns {@code turnout.jar}. */
    public static Path path() {
        return target().resolve("../../server/target/turnout.jar").normalize();
    }

    /** Returns the words that run a {@code turnout} command. */
    public static List<Object> command(Object... arguments) {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        return Stream.concat(Stream.of(java, "-jar", path()), Stream.of(arguments))
                .toList();
    }

    /** Returns the benchmarks' classes, without the peers that their jar brings along. */
    public static Path ownClasses() {
        return target().resolve("classes");
    }

    private static Path target() {
        return Path.of(System.getProperty("java.class.path")).toAbsolutePath().resolveSibling("");
    }
}
