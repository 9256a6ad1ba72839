package io.turnout.journal.internal.format;

/** A batch that becomes bytes once its place is known, since its header names that place. */
@FunctionalInterface
public interface BatchEncoder {
    /** Returns an array that starts with the whole batch, for the excerpt at this offset of its file. */
    byte[] encode(int offset);
}
