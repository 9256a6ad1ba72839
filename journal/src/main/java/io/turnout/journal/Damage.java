package io.turnout.journal;

import java.nio.file.Path;

/**
 * A place where a journal is not as it was written.
 *
 * @param offset where the damage starts in the file, in bytes
 * @param afterSequence the last intact sequence before it
 */
public record Damage(Path file, long offset, long afterSequence, String cause) {
    @Override
    public String toString() {
        return file + " is damaged at byte " + offset + ", after sequence " + afterSequence + ": " + cause;
    }
}
