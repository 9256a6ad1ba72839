package io.turnout.engine.internal.publish;

import io.turnout.engine.Claim;
import io.turnout.engine.Draft;
import io.turnout.engine.Exchange;
import io.turnout.engine.Slice;
import io.turnout.engine.internal.ring.RingWriter;
import io.turnout.engine.properties.PropertiesBuilder;
import io.turnout.engine.spi.bytes.Slices;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One thread's event on its way from draft to claim to the ring. Reused.
 *
 * <p>Only {@link #claim} clears the body. The methods that copy one end the draft first, so a copy that fails part way
 * leaves nothing that could be committed.
 */
final class PendingEvent implements Draft, Claim {
    private enum Step {
        IDLE,
        DRAFTING,
        CLAIMED
    }

    private final Sender sender;
    private final RingWriter writer;
    private final Slice claimed = Slices.confined(new Slice());
    private Step step = Step.IDLE;
    private boolean inBatch;

    PendingEvent(Sender sender) {
        this.sender = sender;
        writer = sender.writer;
    }

    @Override
    public Draft exchange(Exchange other) {
        drafting().exchange(sender.topology.own(other));
        return this;
    }

    @Override
    public Draft properties(PropertiesBuilder builder) {
        drafting().properties(builder.encoded());
        return this;
    }

    @Override
    public Draft properties(Slice encoded) {
        drafting().validate(encoded);
        drafting().properties(encoded);
        return this;
    }

    @Override
    public Draft timeNanos(long timeNanos) {
        drafting().timeNanos(timeNanos);
        return this;
    }

    @Override
    public Draft privately(boolean isPrivate) {
        drafting().privately(isPrivate);
        return this;
    }

    @Override
    public Claim claim(int bodyLength) {
        int bodyAt = claimUncleared(bodyLength);
        Arrays.fill(writer.bytes(), bodyAt, bodyAt + bodyLength, (byte) 0);
        return this;
    }

    @Override
    public long publish(byte[] body, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, body.length);
        expect(Step.DRAFTING);
        try {
            int bodyAt = stageAndEnd(length);
            System.arraycopy(body, offset, writer.bytes(), bodyAt, length);
            return sender.commit(inBatch);
        } finally {
            sender.finishCall();
        }
    }

    @Override
    public long publish(ByteBuffer body) {
        int length = body.remaining();
        expect(Step.DRAFTING);
        try {
            int bodyAt = stageAndEnd(length);
            body.get(body.position(), writer.bytes(), bodyAt, length);
            return sender.commit(inBatch);
        } finally {
            sender.finishCall();
        }
    }

    @Override
    public long publish(DirectBuffer body, int offset, int length) {
        // An expandable buffer's limit is its capacity too, and Agrona's own check can be switched off.
        Objects.checkFromIndexSize(offset, length, body.capacity());
        expect(Step.DRAFTING);
        try {
            int bodyAt = stageAndEnd(length);
            body.getBytes(offset, writer.bytes(), bodyAt, length);
            return sender.commit(inBatch);
        } finally {
            sender.finishCall();
        }
    }

    @Override
    public boolean tryPublish(byte[] body) {
        expect(Step.DRAFTING);
        // An open batch goes first, or making room for this event might wait to send it.
        if (!inBatch && !writer.trySend()) {
            return false;
        }
        claimWith(body);
        step = Step.DRAFTING; // so that a refused draft can be tried again
        return tryCommitStaged();
    }

    @Override
    public Slice body() {
        expect(Step.CLAIMED);
        return claimed;
    }

    @Override
    public long commit() {
        expect(Step.CLAIMED);
        try {
            sender.endDraft();
            if (sender.pooled && inBatch) {
                sender.awaitBatchRoom();
            }
            return sender.commit(inBatch);
        } finally {
            sender.finishCall();
        }
    }

    @Override
    public boolean tryCommit() {
        expect(Step.CLAIMED);
        return tryCommitStaged();
    }

    PendingEvent start(boolean batched) {
        inBatch = batched;
        step = Step.DRAFTING;
        return this;
    }

    /** Marks the draft as a reply, and gives it the request's correlation id. */
    PendingEvent answering(@Nullable Slice correlationId) {
        privately(true);
        if (correlationId != null) {
            drafting().correlate(correlationId);
        }
        return this;
    }

    /** Claims room for this body, and copies it there. */
    void claimWith(byte[] body) {
        int bodyAt = claimUncleared(body.length);
        System.arraycopy(body, 0, writer.bytes(), bodyAt, body.length);
    }

    /** Returns how many destinations the claimed event has, unless its key was resolved. */
    int destinationCount() {
        return sender.content().destinationCount();
    }

    /** Ends a draft that no caller holds, unless it has been published. */
    void discard() {
        if (Thread.currentThread().equals(sender.thread) && step != Step.IDLE) {
            sender.endDraft();
            sender.finishCall();
        }
    }

    void end() {
        step = Step.IDLE;
        Slices.expire(claimed);
    }

    private int claimUncleared(int bodyLength) {
        expect(Step.DRAFTING);
        sender.makeWayFor(inBatch);
        int bodyAt = sender.stageDraft(bodyLength);
        Slices.point(claimed, writer.bytes(), bodyAt, bodyLength);
        step = Step.CLAIMED;
        return bodyAt;
    }

    private int stageAndEnd(int bodyLength) {
        sender.prepareToWait(inBatch);
        int bodyAt = sender.stageDraft(bodyLength);
        sender.endDraft();
        return bodyAt;
    }

    private boolean tryCommitStaged() {
        if (inBatch) {
            if (!writer.hasRoomForBatchAndStaged() || !sender.hasBatchRoom()) {
                return false;
            }
            step = Step.CLAIMED;
            commit();
            return true;
        }
        boolean sent = writer.tryCommitAndSend();
        if (sent) {
            discard();
        }
        return sent;
    }

    private DraftContent drafting() {
        expect(Step.DRAFTING);
        return sender.content();
    }

    private void expect(Step expected) {
        if (step != expected || !Thread.currentThread().equals(sender.thread)) {
            throw new IllegalStateException(
                    "this draft or claim was published, cancelled by a later one, or made by another thread");
        }
    }
}
