package io.turnout.server.durability;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What release 0.1.0 stored opens whole. */
class MigrationTest {
    @TempDir
    Path scratch;

    @ParameterizedTest
    @EnumSource
    void opensWhole(Format1Directory old) throws Exception {
        Format1Directory.checkWhole(old.unpack(scratch));
    }

    @ParameterizedTest
    @EnumSource
    void isStillWholeAfterRestarts(Format1Directory old) throws Exception {
        old.unpack(scratch);
        Format1Directory.serve(scratch).close();
        Format1Directory.serve(scratch).close();
        Format1Directory.checkWhole(scratch);
    }
}
