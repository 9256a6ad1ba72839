package io.turnout.engine.internal.publish;

import io.turnout.engine.Publisher;
import io.turnout.engine.Slice;
import io.turnout.engine.internal.ring.RingWriter;
import io.turnout.engine.internal.route.ExchangeNode;
import io.turnout.engine.internal.route.Topology;
import java.util.Arrays;
import java.util.Objects;

/** All that one thread needs to publish to one engine, whichever publishers it uses. */
final class Sender {
    /** Drafts take turns, so that one which a later draft cancelled throws, rather than standing for that one. */
    private static final int DRAFTS = 8;

    final Thread thread = Thread.currentThread();
    private final Topology topology;
    private final Staging staging;
    private final RingWriter writer;
    private PendingEvent[] drafts = {};
    private int newest;
    private boolean mayHaveDraft;

    Sender(Topology topology, Staging staging) {
        this.topology = topology;
        this.staging = staging;
        writer = staging.writer;
    }

    long publish(ExchangeNode to, CharSequence key, byte[] body, int offset, int length, boolean batched) {
        Objects.checkFromIndexSize(offset, length, body.length);
        cancelDraft();
        writer.describe(0, 0, 0);
        int bodyAt = staging.stage(to, key, Staging.NO_PROPERTIES, length);
        System.arraycopy(body, offset, writer.bytes(), bodyAt, length);
        writer.commit();
        return batched ? Publisher.DEFERRED : writer.send();
    }

    PendingEvent draft(ExchangeNode to, CharSequence key, boolean batched) {
        cancelDraft();
        if (key instanceof ResolvedKey resolved) {
            return nextDraft().start(to, resolved, batched);
        }
        staging.key.set(key);
        return nextDraft().start(to, null, batched);
    }

    PendingEvent draft(ExchangeNode to, Slice key, boolean batched) {
        cancelDraft();
        staging.key.set(key);
        return nextDraft().start(to, null, batched);
    }

    long flush() {
        cancelDraft();
        return writer.send();
    }

    void release() {
        writer.release();
    }

    private PendingEvent nextDraft() {
        newest = (newest + 1) % DRAFTS;
        mayHaveDraft = true;
        if (drafts.length == 0) {
            drafts = new PendingEvent[DRAFTS];
            Arrays.setAll(drafts, i -> new PendingEvent(topology, staging));
        }
        return drafts[newest];
    }

    private void cancelDraft() {
        if (mayHaveDraft) {
            mayHaveDraft = false;
            drafts[newest].cancel();
        }
    }
}
