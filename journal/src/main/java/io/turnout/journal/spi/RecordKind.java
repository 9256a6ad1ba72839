package io.turnout.journal.spi;

/** What a record is for. The broker defines and versions the payloads. The journal stores the ordinals. */
public enum RecordKind {
    TOPOLOGY,
    ENQUEUE,
    ACK,
    /** One part of a checkpoint, between {@link RecordLog#beginCheckpoint} and {@link RecordLog#endCheckpoint}. */
    CHECKPOINT,
    /** A message copied forward, so that the file that held its event can be deleted. */
    MESSAGE
}
