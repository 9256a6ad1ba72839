package io.turnout.journal.internal.write;

import io.turnout.engine.spi.EngineAccess;
import io.turnout.journal.JournalException;
import io.turnout.journal.internal.read.Tail;
import io.turnout.journal.internal.store.Gaps;

/** The end of a journal that this process writes. */
final class LiveTail implements Tail {
    private static final long WAIT_NANOS = 50_000_000;

    private final EngineAccess engine;
    private final Writer writer;
    private final Watermarks marks;

    LiveTail(EngineAccess engine, Writer writer) {
        this.engine = engine;
        this.writer = writer;
        marks = writer.shared.marks();
    }

    @Override
    public long end() throws InterruptedException {
        long last = engine.lastSequence();
        writer.requestWrite(last, -1);
        while (written() < last && !marks.hasEnded() && !writer.shared.disk().holdsBack()) {
            marks.await(marks.written, last, WAIT_NANOS);
        }
        return Math.min(last, written());
    }

    @Override
    public long lastSequence(long expected) {
        return marks.hasEnded() ? written() : engine.lastSequence();
    }

    @Override
    public Gaps gaps() {
        return writer.shared.state().gaps();
    }

    @Override
    public boolean hasCursorAt(long sequence) {
        return writer.cursors.list().stream().anyMatch(cursor -> cursor.position() == sequence);
    }

    @Override
    public long written() {
        return marks.written.sequence();
    }

    @Override
    public boolean awaitAfter(long sequence) throws InterruptedException {
        marks.followers.incrementAndGet();
        try {
            marks.await(marks.written, sequence + 1, WAIT_NANOS);
        } finally {
            marks.followers.decrementAndGet();
        }
        boolean ended = marks.hasEnded();
        JournalException failure = marks.failure();
        if (failure != null && written() <= sequence) {
            throw new JournalException(String.valueOf(failure.getMessage()), failure);
        }
        return !ended || written() > sequence;
    }
}
