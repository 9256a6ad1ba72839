package io.turnout.journal.internal.read;

import io.turnout.engine.Engine;
import io.turnout.engine.EventHandler;
import io.turnout.engine.spi.PatternSet;
import io.turnout.journal.NamedCursor;
import io.turnout.journal.Playback;
import io.turnout.journal.Progress;
import io.turnout.journal.Replay;
import io.turnout.journal.internal.format.Selection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Collects a replay's options. Each run takes its own copy of them. */
final class ReplayPlan implements Replay {
    private final Replays replays;
    private long fromSequence = -1;
    private long toSequence = Long.MAX_VALUE;
    private long fromTimeNanos = Long.MIN_VALUE;
    private long toTimeNanos = Long.MAX_VALUE;
    private List<String> patterns = List.of();

    @Nullable
    NamedCursor cursor;

    double speed = Double.POSITIVE_INFINITY;
    boolean follow;
    Progress progress = Progress.NONE;

    ReplayPlan(Replays replays) {
        this.replays = replays;
    }

    @Override
    public Replay from(long sequence) {
        if (sequence < 0) {
            throw new IllegalArgumentException("sequences start at 0, so a replay cannot start at " + sequence);
        }
        fromSequence = sequence;
        return this;
    }

    @Override
    public Replay from(Instant time) {
        fromTimeNanos = nanosOf(time);
        return this;
    }

    @Override
    public Replay from(NamedCursor cursor) {
        this.cursor = cursor;
        return this;
    }

    @Override
    public Replay to(long sequence) {
        toSequence = sequence;
        return this;
    }

    @Override
    public Replay to(Instant time) {
        toTimeNanos = nanosOf(time);
        return this;
    }

    @Override
    public Replay patterns(List<String> patterns) {
        PatternSet.of(patterns); // refuses a bad one now
        this.patterns = List.copyOf(patterns);
        return this;
    }

    @Override
    public Replay speed(double factor) {
        if (!(factor > 0)) {
            throw new IllegalArgumentException("the speed must be more than 0, not " + factor);
        }
        speed = factor;
        return this;
    }

    @Override
    public Replay follow() {
        follow = true;
        return this;
    }

    @Override
    public Replay progress(Progress progress) {
        this.progress = progress;
        return this;
    }

    @Override
    public long run(EventHandler handler) {
        return replays.run(this, handler);
    }

    @Override
    public long into(Engine engine) {
        if (follow && replays.isRecording(engine)) {
            throw new IllegalArgumentException(
                    "a replay that follows would play its own events for ever in this engine");
        }
        return run(new Republisher(engine));
    }

    @Override
    public Playback start(EventHandler handler) {
        return replays.start(this, handler);
    }

    Selection selection() {
        Selection selection = new Selection();
        long from = cursor == null ? fromSequence : Math.max(fromSequence, cursor.position() + 1);
        selection.fromSequence = Math.max(0, from);
        selection.toSequence = toSequence;
        selection.fromTimeNanos = fromTimeNanos;
        selection.toTimeNanos = toTimeNanos;
        selection.fromOldest = from < 0 && fromTimeNanos == Long.MIN_VALUE;
        return selection;
    }

    @Nullable
    PatternSet patternSet() {
        return patterns.isEmpty() ? null : PatternSet.of(patterns);
    }

    /** Saturates, so that a time beyond the years 1677 to 2262 is no limit. */
    private static long nanosOf(Instant time) {
        return TimeUnit.NANOSECONDS.convert(Duration.ofSeconds(time.getEpochSecond(), time.getNano()));
    }
}
