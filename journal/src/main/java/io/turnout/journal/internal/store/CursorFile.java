package io.turnout.journal.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.turnout.engine.spi.PrivateFiles;
import io.turnout.journal.Damage;
import io.turnout.journal.JournalDamagedException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** A named cursor as format 1 stored it. It counts until the log has a table record. */
public record CursorFile(String name, long position) {
    public static List<Path> list(Path directory) throws IOException {
        return PrivateFiles.list(directory).stream()
                .filter(path -> path.toString().endsWith(".cursor"))
                .toList();
    }

    public static CursorFile read(Path path) throws IOException {
        ByteBuffer content = SectorFile.read(path);
        long position = content.getLong();
        int length = content.getInt();
        if (Integer.compareUnsigned(length, StoredCursor.MAX_NAME_BYTES) > 0) {
            throw new JournalDamagedException(new Damage(path, 0, -1, "its name is too long"));
        }
        return new CursorFile(
                UTF_8.decode(content.slice(content.position(), length)).toString(), position);
    }
}
