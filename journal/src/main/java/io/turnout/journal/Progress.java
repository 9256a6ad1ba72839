package io.turnout.journal;

/** Hears how far a long read has come, on the reading thread, about once per batch; in a paced replay, per event. */
@FunctionalInterface
public interface Progress {
    /** Ignores progress. */
    Progress NONE = (doneBytes, totalBytes) -> {};

    /** The total grows if the journal does. */
    void onProgress(long doneBytes, long totalBytes);
}
