package io.turnout.bridge;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;

/** Writes the files that a bridge keeps beside its journal. */
final class BridgeFiles {
    private BridgeFiles() {}

    /** Replaces a file with one that only its owner may read. A crash leaves the old text, or after this the new. */
    static void write(Path file, String text) throws IOException {
        Path directory = parentOf(file);
        if (!Files.exists(directory)) {
            syncNames(parentOf(Files.createDirectory(directory)));
        }
        Path draft =
                Files.writeString(Files.createTempFile(directory, ".bridge", ".new"), text, StandardOpenOption.SYNC);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        syncNames(directory);
    }

    private static Path parentOf(Path file) {
        return Objects.requireNonNull(file.toAbsolutePath().getParent());
    }

    private static void syncNames(Path directory) throws IOException {
        if (directory.getFileSystem().supportedFileAttributeViews().contains("posix")) { // Windows opens no directory
            try (FileChannel channel = FileChannel.open(directory)) {
                channel.force(true);
            }
        }
    }
}
