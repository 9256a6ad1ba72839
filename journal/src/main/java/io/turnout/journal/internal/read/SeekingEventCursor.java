package io.turnout.journal.internal.read;

import io.turnout.engine.spi.EventView;
import io.turnout.journal.internal.format.EventDecoder;
import io.turnout.journal.internal.format.Selection;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.spi.EventCursor;
import org.jspecify.annotations.Nullable;

/** An event cursor that moves within its batch, or forward from it, whenever it can. */
public final class SeekingEventCursor implements EventCursor {
    private final Selection selection = new Selection();
    private final EventDecoder decoder = new EventDecoder(selection, null);
    private final EventView view = new EventView();
    private final BatchReader batches;
    private boolean loaded;

    public SeekingEventCursor(Catalog catalog) {
        batches = new BatchReader(catalog, selection);
    }

    @Override
    public void seek(long sequence) {
        selection.fromSequence = sequence;
        selection.fromOldest = false;
        if (sequence > batches.lastSequence()) {
            unload();
        } else if (!loaded || sequence <= batches.span().afterSequence) {
            rewind();
        } else if (sequence <= decoder.sequence()) {
            decoder.restart();
        }
    }

    @Override
    public void seekTime(long timeNanos) {
        rewind();
        selection.fromSequence = 0;
        selection.fromOldest = true;
        selection.fromTimeNanos = timeNanos;
        try {
            seek(next() == null ? batches.lastSequence() + 1 : view.sequence());
        } finally {
            selection.fromTimeNanos = Long.MIN_VALUE;
        }
    }

    @Override
    public @Nullable EventView next() {
        try {
            while (!decoder.next(view)) {
                loaded = false;
                if (!batches.next()) {
                    return null;
                }
                batches.loadEvents(decoder);
                loaded = true;
            }
        } catch (RuntimeException e) {
            rewind(); // so that the next call meets the same fault, rather than step over it
            throw e;
        }
        selection.fromSequence = view.sequence() + 1;
        selection.fromOldest = false;
        return view;
    }

    @Override
    public @Nullable EventView read(long sequence) {
        seek(sequence);
        return next() != null && view.sequence() == sequence ? view : null;
    }

    @Override
    public void close() {
        unload();
        batches.close();
    }

    private void rewind() {
        unload();
        batches.rewind();
    }

    private void unload() {
        loaded = false;
        decoder.clear();
    }
}
