package io.turnout.broker.internal.session;

import io.turnout.broker.internal.queue.Arrivals;
import io.turnout.broker.internal.queue.OwnEvents;
import io.turnout.broker.internal.store.Persistence;
import io.turnout.broker.spi.SessionListener;
import java.util.ArrayDeque;

/** Makes each session's {@link Confirms}, and once a turn has those that have something to report do so. */
public final class Confirmer {
    private final OwnEvents own;
    private final Arrivals arrivals;
    private final Persistence persistence;
    private final ArrayDeque<Confirms> unreported = new ArrayDeque<>();
    private boolean hasNews;

    public Confirmer(OwnEvents own, Arrivals arrivals, Persistence persistence) {
        this.own = own;
        this.arrivals = arrivals;
        this.persistence = persistence;
    }

    /** Tells whether a publish has been routed since the last report. The rest wait for the journal. */
    public boolean hasWork() {
        return hasNews;
    }

    public boolean isSettled() {
        return unreported.isEmpty();
    }

    public void report() {
        hasNews = false;
        for (int count = unreported.size(); count > 0; count--) {
            Confirms confirms = unreported.remove();
            confirms.awaitsReport = false;
            if (confirms.report()) {
                add(confirms);
            }
        }
    }

    Confirms open(SessionListener listener) {
        return new Confirms(this, own, arrivals, persistence, listener);
    }

    void reportSoon(Confirms confirms) {
        hasNews = true;
        add(confirms);
    }

    private void add(Confirms confirms) {
        if (!confirms.awaitsReport) {
            confirms.awaitsReport = true;
            unreported.add(confirms);
        }
    }
}
