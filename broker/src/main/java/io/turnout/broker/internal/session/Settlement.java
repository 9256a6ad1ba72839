package io.turnout.broker.internal.session;

import io.turnout.broker.internal.loop.TimeSlice;
import io.turnout.broker.internal.loop.Work;
import org.jspecify.annotations.Nullable;

/** The settling of more deliveries than one slice has room for. It goes by tags, since new deliveries move the others' rows. */
final class Settlement implements Work {
    private final Deliveries deliveries;
    private final long lastTag;
    private final int consumerId;
    private final Deliveries.Verdict verdict;
    private final @Nullable BufferedTransaction transaction;
    private long nextTag;

    Settlement(
            Deliveries deliveries,
            long lastTag,
            int consumerId,
            Deliveries.Verdict verdict,
            @Nullable BufferedTransaction transaction) {
        this.deliveries = deliveries;
        this.lastTag = lastTag;
        this.consumerId = consumerId;
        this.verdict = verdict;
        this.transaction = transaction;
    }

    @Override
    public boolean run(TimeSlice slice) {
        Unsettled unsettled = deliveries.unsettled;
        deliveries.pauseQueuesOnRequeue();
        for (int index = unsettled.firstFrom(nextTag); index < unsettled.end(); index++) {
            nextTag = unsettled.tag(index);
            if (nextTag > lastTag) {
                break;
            } else if (!slice.take()) {
                return true;
            }
            deliveries.settleIfHeldBy(index, consumerId, verdict, transaction);
        }
        deliveries.resumeQueues();
        unsettled.trim();
        return false;
    }
}
