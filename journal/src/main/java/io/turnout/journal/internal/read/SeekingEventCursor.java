package io.turnout.journal.internal.read;

import io.turnout.engine.spi.EventView;
import io.turnout.journal.internal.format.EventDecoder;
import io.turnout.journal.internal.format.Selection;
import io.turnout.journal.internal.store.Catalog;
import io.turnout.journal.spi.EventCursor;
import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;

/** An event cursor that moves within its batch, or forward from it, whenever it can. */
public final class SeekingEventCursor implements EventCursor {
    private final Selection selection = new Selection();
    private final BatchReader batches;
    /** Held softly, since many cursors may each rest on a batch with a huge event. */
    private SoftReference<Decoding> resting = new SoftReference<>(null);

    private boolean loaded;

    private record Decoding(EventDecoder decoder, EventView view) {}

    public SeekingEventCursor(Catalog catalog) {
        batches = new BatchReader(catalog, selection);
    }

    @Override
    public void seek(long sequence) {
        EventDecoder decoder = decoding().decoder();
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
            EventView first = next();
            seek(first == null ? batches.lastSequence() + 1 : first.sequence());
        } finally {
            selection.fromTimeNanos = Long.MIN_VALUE;
        }
    }

    @Override
    public @Nullable EventView next() {
        Decoding decoding = decoding();
        EventDecoder decoder = decoding.decoder();
        EventView view = decoding.view();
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
        EventView view = next();
        return view != null && view.sequence() == sequence ? view : null;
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
        Decoding decoding = resting.get();
        if (decoding != null) {
            decoding.decoder().clear();
        }
    }

    /** After a collection has taken the batch, the selection leads back to where the cursor stood. */
    private Decoding decoding() {
        Decoding decoding = resting.get();
        if (decoding == null) {
            rewind();
            decoding = new Decoding(new EventDecoder(selection, null), new EventView());
            resting = new SoftReference<>(decoding);
        }
        return decoding;
    }
}
