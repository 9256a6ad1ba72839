package io.turnout.journal;

import io.turnout.engine.Engine;
import io.turnout.engine.EventHandler;
import java.time.Instant;
import java.util.List;

/** Chooses events from a journal and plays them in their recorded order. Every limit is inclusive, and all apply. */
public interface Replay {
    /**
     * Starts at this sequence. If retention has deleted it, the replay throws {@link HistoryGoneException}. It is
     * refused with a {@link JournalException} if the sequence before this one has not been given out, or lies in a tail
     * that a crash dropped.
     */
    Replay from(long sequence);

    /** Leaves out earlier events, by their own time: the supplied one, or else the recorded one. */
    Replay from(Instant time);

    /** Starts after the cursor's position, and advances the cursor as the handler returns. */
    Replay from(NamedCursor cursor);

    Replay to(long sequence);

    /** Leaves out later events, by their own time. A replay from a cursor ends at the first, so as to skip none. */
    Replay to(Instant time);

    /** Keeps the events whose key fits one of these topic patterns, whatever their exchange. None keeps all. */
    Replay patterns(List<String> patterns);

    default Replay patterns(String... patterns) {
        return patterns(List.of(patterns));
    }

    /** Plays at this multiple of the pace of the events' own times. The default is flat out. */
    Replay speed(double factor);

    /** Carries on with live events after the recorded ones, with no gap and no repeat. */
    Replay follow();

    Replay progress(Progress progress);

    /**
     * Plays on this thread and returns the number of events handled. Unless it follows, it ends with the last event
     * published before the call. One that follows ends when the journal is closed, or within a batch of an interrupt.
     *
     * @throws JournalException for damage, deleted history or a start that cannot be right; around a checked exception
     *     of the handler; and if an interrupt or closing cuts short a replay that does not follow
     */
    long run(EventHandler handler);

    /**
     * As {@link #run}, publishing each event to the engine's exchange of the same name, with its own time.
     *
     * @throws JournalException if the engine lacks that exchange
     */
    long into(Engine engine);

    /** Plays on a thread of its own. A start that cannot be right is refused here, before that thread runs. */
    Playback start(EventHandler handler);
}
