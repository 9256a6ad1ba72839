package io.turnout.bus.internal;

import io.turnout.bus.BusException;
import io.turnout.engine.spi.PrivateFiles;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads and writes a platform's files. */
public final class TextFiles {
    private TextFiles() {}

    /** Returns a UTF-8 file's text, without the byte order mark that Windows editors add. */
    public static String read(Path file) {
        try {
            return Files.readString(file).replaceFirst("^\uFEFF", "");
        } catch (CharacterCodingException e) {
            throw new BusException(file + " is not UTF-8 text; save it as that", e);
        } catch (NoSuchFileException e) {
            throw new BusException(file + " does not exist", e);
        } catch (IOException e) {
            throw new BusException("cannot read " + file + ": " + e, e);
        }
    }

    /** Replaces a file in one step, with one that only its owner may read. */
    public static void write(Path file, String text) {
        try {
            PrivateFiles.write(file, text + "\n");
        } catch (IOException e) {
            throw new BusException("cannot write " + file + ": " + e, e);
        }
    }
}
