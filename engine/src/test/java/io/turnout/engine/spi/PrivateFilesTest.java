package io.turnout.engine.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrivateFilesTest {
    @Test
    void aWriteThatFailsLeavesNoDraft(@TempDir Path directory) throws IOException {
        Path taken = Files.createDirectory(directory.resolve("taken"));
        assertThatIOException().isThrownBy(() -> PrivateFiles.write(taken, "text"));
        assertThat(directory.toFile().list()).containsExactly("taken");
    }
}
