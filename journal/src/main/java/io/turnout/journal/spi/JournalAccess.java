package io.turnout.journal.spi;

import io.turnout.engine.Engine;
import io.turnout.journal.Journal;
import java.nio.file.Path;
import java.util.List;

/** What Turnout's other modules need of a journal. Safe for any thread. */
public interface JournalAccess {
    /** An empty resource. Named as {@code system.properties}, it keeps Chronicle from loading a file of that name. */
    String NO_CHRONICLE_SETTINGS = "io/turnout/journal/chronicle.properties";

    /** What Chronicle needs of a JVM that writes a journal. */
    List<String> JVM_FLAGS = List.of(
            "--add-exports=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
            "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED");

    /**
     * Returns the access to a journal.
     *
     * @throws IllegalArgumentException if it is a wrapper or another implementation
     */
    static JournalAccess of(Journal journal) {
        if (journal instanceof JournalAccess access) {
            return access;
        }
        throw new IllegalArgumentException(
                "this needs the journal that Journal.attach returned, and cannot attach to a "
                        + journal.getClass().getName());
    }

    /**
     * Opens the log of the broker's records. A journal has one open at a time.
     *
     * @param wake run on one of the journal's threads when something that the log reports has changed: a requested sync
     *     or write is done, room, disk space, a checkpoint is due, retention is held up, or a failure. It must be quick
     *     and not throw, and may run for no reason.
     */
    RecordLog openRecordLog(Runnable wake);
    /** Returns one of the tables that other modules own. */
    Table table(TableName name);

    /** Tells whether this is the engine that the journal is attached to. */
    boolean records(Engine engine);

    /** Has the closing journal first stop the server that keeps its queues here, so that they are saved. */
    void stopBeforeClosing(Runnable stop);

    /**
     * Has the closing journal run this once its events are written, while cursors can still be stored.
     *
     * @throws IllegalStateException if it has begun to close; the step is run all the same
     */
    void closeWithJournal(Runnable close);

    /**
     * Tells whether the journal's durable queues, if it has any, have been open without a break since before this event.
     * An event that is published while their server is not running does not reach them.
     */
    boolean areQueuesOpenSince(long sequence);

    /**
     * Opens a cursor that stands before the oldest event. Until it is closed it holds a batch's worth of memory, and
     * keeps its current file on disk even if retention deletes it.
     */
    EventCursor openEventCursor();

    ExchangeHistories exchangeHistories();

    /** Opens a cursor for reading copied messages back. */
    RecordCursor openRecordCursor();

    /** Returns the journal's directory, where the one who has the record log open may keep a scratch file. */
    Path directory();

    /** Describes the files, oldest first. It reads the newest, so keep it off an event loop. */
    List<FileExtent> files();

    /** Returns the patterns of the keys that it records, or none if it records all. */
    List<String> recordedPatterns();

    /** Returns the lowest sequence that retention has not deleted. */
    long firstSequence();

    /**
     * Returns the sequence below which retention would delete, now or soon, if nothing were needed. Those events are
     * synced. The owner of a cursor that is behind it may keep what it needs elsewhere, and move on.
     */
    long wantedBelowSequence();

    /** Returns how much the disk has room for, under its floor too, for copies that let older files go. */
    long spareBytes();

    /** Returns the sequence up to which cursors find every recorded event. */
    long writtenSequence();
}
