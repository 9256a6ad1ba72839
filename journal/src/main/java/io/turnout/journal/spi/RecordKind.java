package io.turnout.journal.spi;

/** What a record is for. The broker defines and versions the payloads. */
public enum RecordKind {
    TOPOLOGY(0),
    ENQUEUE(1),
    ACK(2),
    /** One part of a checkpoint, between {@link RecordLog#beginCheckpoint} and {@link RecordLog#endCheckpoint}. */
    CHECKPOINT(3),
    /** A message copied forward, so that the file that held its event can be deleted. */
    MESSAGE(4);

    private final int code;

    RecordKind(int code) {
        this.code = code;
    }

    /** Returns the number that stands for this kind on disk. */
    public int code() {
        return code;
    }
}
