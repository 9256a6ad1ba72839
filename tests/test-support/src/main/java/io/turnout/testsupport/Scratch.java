package io.turnout.testsupport;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary directory, deleted with all that it holds on close. */
public record Scratch(Path path) implements AutoCloseable {
    /** Makes an empty directory. */
    public static Scratch create() {
        try {
            return new Scratch(Files.createTempDirectory("turnout-"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Copies in a class-path resource, named as for {@link Class#getResource}, and returns the copy. */
    public Path copy(Class<?> owner, String resource) {
        try (InputStream in = owner.getResourceAsStream(resource)) {
            if (in == null) {
                throw new IllegalArgumentException("no resource " + resource + " beside " + owner.getName());
            }
            Path copy = path.resolve(Path.of(resource).getFileName());
            Files.copy(in, copy);
            return copy;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (Files.notExists(path)) {
            return;
        }
        try (Stream<Path> tree = Files.walk(path)) {
            for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
