package io.turnout.engine.internal.publish;

import io.turnout.engine.Publisher;
import io.turnout.engine.Slice;
import io.turnout.engine.internal.ring.RingWriter;
import io.turnout.engine.internal.route.ExchangeNode;
import io.turnout.engine.internal.route.Topology;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that one thread needs to publish to one engine, whichever publishers it uses. */
final class Sender {
    /** Drafts take turns, so that one which a later draft cancelled throws, rather than standing for that one. */
    private static final int DRAFTS = 8;

    final Topology topology;
    final RingWriter writer;
    final boolean pooled;
    /** Other threads read this without a lock, only to see that it is not theirs. */
    @Nullable
    Thread thread = Thread.currentThread();

    private final SenderPool pool;
    /** Null where the pool's serves. */
    private @Nullable Staging staging;

    private final @Nullable PendingEvent[] drafts = new PendingEvent[DRAFTS];
    private @Nullable DraftContent content;
    private int newest;
    private boolean hasDraft;

    private Sender(Topology topology, RingWriter writer, SenderPool pool, boolean pooled) {
        this.topology = topology;
        this.writer = writer;
        this.pool = pool;
        this.pooled = pooled;
    }

    static Sender dedicated(Topology topology, RingWriter writer, SenderPool pool, @Nullable Staging own) {
        Sender sender = new Sender(topology, writer, pool, false);
        sender.staging = own;
        return sender;
    }

    static Sender pooled(Topology topology, RingWriter writer, SenderPool pool) {
        return new Sender(topology, writer, pool, true);
    }

    long publish(ExchangeNode to, CharSequence key, byte[] body, int offset, int length, boolean batched) {
        try {
            Objects.checkFromIndexSize(offset, length, body.length);
            endDraft();
            prepareToWait(batched);
            writer.describe(0, 0, 0);
            int bodyAt = stage(to, key, length);
            System.arraycopy(body, offset, writer.bytes(), bodyAt, length);
            return commit(batched);
        } finally {
            finishCall();
        }
    }

    PendingEvent draft(ExchangeNode to, CharSequence key, boolean batched) {
        try {
            endDraft();
            content().start(to, key);
            return nextDraft(batched);
        } finally {
            finishCall();
        }
    }

    PendingEvent draft(ExchangeNode to, Slice key, boolean batched) {
        try {
            endDraft();
            content().start(to, key);
            return nextDraft(batched);
        } finally {
            finishCall();
        }
    }

    long flush() {
        try {
            endDraft();
            return writer.send();
        } finally {
            finishCall();
        }
    }

    /** Comes before staging an event that will be sent at once, so that the threads that wait hold no copies. */
    void prepareToWait(boolean batched) {
        if (pooled && !batched) {
            writer.waiter.takeTurn();
        }
        makeWayFor(batched);
    }

    /** An event that joins no batch goes with the open one, if there is room for both. */
    void makeWayFor(boolean batched) {
        if (!batched && writer.isBatchFull()) {
            writer.send();
        }
    }

    /** Routes and stages the draft, and returns where its body goes. */
    int stageDraft(int bodyLength) {
        if (staging != null) {
            return content().stage(staging, writer, bodyLength);
        }
        synchronized (pool) {
            return content().stage(pool.staging(), writer, bodyLength);
        }
    }

    long commit(boolean batched) {
        if (batched) {
            writer.commitToBatch();
            return Publisher.DEFERRED;
        }
        writer.commit();
        return writer.send();
    }

    void endDraft() {
        if (hasDraft) {
            hasDraft = false;
            Objects.requireNonNull(drafts[newest]).end();
        }
    }

    /** Ends each call from a publisher or a draft. After it, a pooled sender may be another thread's. */
    void finishCall() {
        if (pooled) {
            writer.waiter.endTurn();
            if (!hasDraft && heldEvents() == 0) {
                pool.giveBack(this);
            }
        }
    }

    /** Sends an open batch without waiting. Returns false if the engine has closed, and it is still held. */
    boolean sendAbandoned() {
        endDraft();
        return writer.sendWithoutWaiting();
    }

    int heldEvents() {
        return writer.heldCount();
    }

    boolean hasOwnStaging() {
        return staging != null;
    }

    /** Gives up the memory, since a publisher or a spent draft may still refer to this. */
    void release() {
        writer.release();
        thread = null;
        staging = null;
        content = null;
    }

    DraftContent content() {
        if (content == null) {
            content = new DraftContent();
        }
        return content;
    }

    private int stage(ExchangeNode to, CharSequence key, int bodyLength) {
        return staging != null
                ? staging.stage(writer, to, key, Staging.NO_PROPERTIES, bodyLength)
                : stageInPool(to, key, bodyLength);
    }

    private int stageInPool(ExchangeNode to, CharSequence key, int bodyLength) {
        synchronized (pool) {
            return pool.staging().stage(writer, to, key, Staging.NO_PROPERTIES, bodyLength);
        }
    }

    private PendingEvent nextDraft(boolean batched) {
        newest = (newest + 1) % DRAFTS;
        PendingEvent draft = drafts[newest];
        if (draft == null) {
            draft = new PendingEvent(this);
            drafts[newest] = draft;
        }
        hasDraft = true;
        return draft.start(batched);
    }
}
