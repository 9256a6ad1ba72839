package io.turnout.engine.internal.publish;

import io.turnout.engine.Batch;
import io.turnout.engine.Publisher;
import io.turnout.engine.Slice;
import io.turnout.engine.internal.ring.BatchBudget;
import io.turnout.engine.internal.ring.RingWriter;
import io.turnout.engine.internal.route.ExchangeNode;
import io.turnout.engine.internal.route.Topology;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All that one thread needs to publish to one engine, whichever publishers it uses. */
final class Sender {
    /** Drafts take turns, so that one which was published throws, rather than standing for the next. */
    private static final int DRAFTS = 8;

    final Topology topology;
    final RingWriter writer;
    final boolean pooled;
    /** Other threads read this without a lock, only to see that it is not theirs. */
    @Nullable
    Thread thread = Thread.currentThread();

    /** The batch through which this thread last began to add events. Others read it once they know the thread is done. */
    @Nullable
    Batch batchInUse;
    /** The batch that this thread last asked for. */
    ExchangePublisher.@Nullable Batching ownBatch;

    /** Null unless this is pooled. */
    private final BatchBudget.@Nullable Share share;

    private final SenderPool pool;
    /** Null where the pool's serves. */
    private @Nullable Staging staging;

    private final @Nullable PendingEvent[] drafts = new PendingEvent[DRAFTS];
    private @Nullable DraftContent content;
    private int newest;
    private boolean hasDraft;

    private Sender(Topology topology, RingWriter writer, SenderPool pool, BatchBudget.@Nullable Share share) {
        this.topology = topology;
        this.writer = writer;
        this.pool = pool;
        this.share = share;
        pooled = share != null;
    }

    static Sender dedicated(Topology topology, RingWriter writer, SenderPool pool, @Nullable Staging own) {
        Sender sender = new Sender(topology, writer, pool, null);
        sender.staging = own;
        return sender;
    }

    static Sender pooled(Topology topology, RingWriter writer, SenderPool pool, BatchBudget budget) {
        return new Sender(topology, writer, pool, budget.newShare(writer));
    }

    long publish(ExchangeNode to, CharSequence key, byte[] body, int offset, int length, boolean batched) {
        try {
            Objects.checkFromIndexSize(offset, length, body.length);
            cancelDraft();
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
            cancelDraft();
            content().start(to, key);
            return nextDraft(batched);
        } finally {
            finishCall();
        }
    }

    PendingEvent draft(ExchangeNode to, Slice key, boolean batched) {
        try {
            cancelDraft();
            content().start(to, key);
            return nextDraft(batched);
        } finally {
            finishCall();
        }
    }

    long flush() {
        try {
            cancelDraft();
            return writer.send();
        } finally {
            finishCall();
        }
    }

    /** Comes before staging an event, so that the threads that wait hold no copies. */
    void prepareToWait(boolean batched) {
        if (pooled) {
            if (batched) {
                awaitBatchRoom();
            } else {
                writer.waiter.takeTurn();
            }
        }
        makeWayFor(batched);
    }

    void awaitBatchRoom() {
        if (share != null) {
            share.awaitRoom();
        }
    }

    boolean hasBatchRoom() {
        return share == null || share.mayGrow();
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

    /** Ends a draft that its caller may still hold. It is never reused, so it throws for good. */
    private void cancelDraft() {
        if (hasDraft) {
            endDraft();
            drafts[newest] = null;
        }
    }

    /** Ends each call from a publisher or a draft. After it, a pooled sender may be another thread's. */
    void finishCall() {
        if (pooled) {
            writer.waiter.endTurn();
            updateShare();
            if (!hasDraft && heldEvents() == 0) {
                pool.giveBack(this);
            }
        }
    }

    /** Sends an open batch without waiting. Returns false if the engine has closed, and it is still held. */
    boolean sendAbandoned() {
        cancelDraft();
        return writer.sendWithoutWaiting();
    }

    int heldEvents() {
        return writer.heldCount();
    }

    boolean holdsEventsOf(Batch batch) {
        return heldEvents() > 0 && batch.equals(batchInUse);
    }

    boolean hasOwnStaging() {
        return staging != null;
    }

    /** Gives up the memory, since a publisher or a spent draft may still refer to this. */
    void release() {
        writer.release();
        updateShare();
        batchInUse = null;
        ownBatch = null;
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

    private void updateShare() {
        if (share != null) {
            share.update();
        }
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
