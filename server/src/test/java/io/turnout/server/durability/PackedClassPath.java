package io.turnout.server.durability;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;

/**
 * This JVM's class path with jars in place of directories, as a real server has it. A class in a directory takes a file
 * handle to load, so it is lost for good if it is first needed while there is none.
 */
final class PackedClassPath {
    static final String VALUE = Arrays.stream(
                    System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> new File(entry).isDirectory() ? pack(entry) : entry)
            .collect(Collectors.joining(File.pathSeparator));

    private PackedClassPath() {}

    private static String pack(String directory) {
        try {
            File jar = File.createTempFile("turnout-", ".jar");
            jar.deleteOnExit();
            ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
            assertThat(tool.run(System.out, System.err, "c0Mf", jar.getPath(), "-C", directory, "."))
                    .isZero();
            return jar.getPath();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
