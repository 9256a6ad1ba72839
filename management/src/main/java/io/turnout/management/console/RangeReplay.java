package io.turnout.management.console;

import io.turnout.broker.spi.Broker;
import io.turnout.broker.spi.Client;
import io.turnout.broker.spi.Watch;
import io.turnout.engine.spi.EventView;
import io.turnout.journal.spi.JournalAccess;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plays a range of the journal, and drops nothing: the journal is read only as fast as its events are passed on. */
final class RangeReplay implements Tap {
    private static final int AHEAD_BYTES = 256 * 1024;
    private static final int AHEAD_SHOWN = 200;
    private static final int AHEAD_REPUBLISHED = 2000;
    /** Of what is republished, the browser is shown this share. */
    private static final int SHOWN_ONE_IN = 20;

    /**
     * What to play.
     *
     * @param limit the most events
     * @param speed a multiple of the recorded pace, or 0 for flat out
     * @param into the exchange to publish the events to
     */
    record Plan(
            long firstSequence,
            long lastSequence,
            long limit,
            long speed,
            @Nullable String into) {}

    private record Progress(List<Preview> events, long played, boolean more, boolean done) implements Update {}

    private record Waiting(
            long dueNanos,
            int bytes,
            @Nullable Preview preview,
            @Nullable EventView copy) {}

    private final JournalAccess journal;
    private final Plan plan;
    private final Pace pace;
    private final Previewer previewer = new Previewer();
    private final ArrayDeque<Waiting> waiting = new ArrayDeque<>();
    private @Nullable RangeReader reader;
    private @Nullable Republisher republisher;
    private long waitingBytes;
    private long startNanos;
    private long taken;
    private boolean more;

    RangeReplay(JournalAccess journal, Plan plan) {
        this.journal = journal;
        this.plan = plan;
        pace = new Pace(plan.speed());
    }

    @Override
    public void open(Client client, Watch watch) {
        reader = new RangeReader(journal, plan.firstSequence(), plan.lastSequence(), watch.history());
        republisher = plan.into() == null ? null : new Republisher(client, plan.into());
    }

    @Override
    public boolean readAhead() {
        if (reader != null && wantsMore()) {
            reader.step(this::take);
        }
        return wantsMore();
    }

    @Override
    public Update next(Broker broker) {
        List<Preview> events = new ArrayList<>();
        long elapsed = System.nanoTime() - startNanos;
        boolean mayGoOn = republisher == null || republisher.mayGoOn(broker);
        while (mayGoOn && !waiting.isEmpty() && waiting.element().dueNanos() <= elapsed) {
            Waiting event = waiting.remove();
            waitingBytes -= event.bytes();
            if (republisher != null && event.copy() != null) {
                republisher.publish(event.copy());
            }
            if (event.preview() != null) {
                events.add(event.preview());
            }
        }
        boolean done = hasReadAll() && waiting.isEmpty() && (republisher == null || republisher.isConfirmed());
        return new Progress(events, taken - waiting.size(), more, done);
    }

    @Override
    public void close() {
        if (reader != null) {
            reader.close();
        }
    }

    private boolean take(EventView event) {
        if (taken == plan.limit()) {
            more = true;
            return false;
        }
        if (taken == 0) {
            startNanos = System.nanoTime();
        }
        EventView copy = republisher == null ? null : event.copy();
        boolean shown = copy == null || waiting.size() < SHOWN_ONE_IN || taken % SHOWN_ONE_IN == 0;
        Preview preview = shown ? previewer.preview(event) : null;
        int bytes = (preview == null ? 0 : preview.event().length()) + (copy == null ? 0 : copy.size());
        waiting.add(new Waiting(pace.dueNanos(event.recordedTimeNanos()), bytes, preview, copy));
        waitingBytes += bytes;
        taken++;
        return wantsMore();
    }

    private boolean wantsMore() {
        int most = republisher == null ? AHEAD_SHOWN : AHEAD_REPUBLISHED;
        return !hasReadAll() && waitingBytes < AHEAD_BYTES && waiting.size() < most;
    }

    private boolean hasReadAll() {
        return more || reader == null || reader.hasEnded();
    }
}
