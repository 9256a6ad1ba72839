package io.turnout.broker.internal.session;

import io.turnout.broker.internal.loop.Quota;
import io.turnout.broker.internal.loop.Turn;
import io.turnout.broker.internal.queue.Feeds;
import io.turnout.broker.internal.store.Storage;
import io.turnout.broker.spi.SessionListener;

/** Makes sessions, each with its own confirms and deliveries. */
public final class Sessions {
    private final Turn turn;
    private final Intake intake;
    private final Confirmer confirmer;
    private final Feeds feeds;
    private final Storage storage;
    private final DeliveryMeter meter;
    private final AckTimers ackTimers;
    private final Quota consumerQuota;
    private final TransactionSpace transactionSpace;
    private final HeaderAdder headerAdder = new HeaderAdder();

    public Sessions(
            Turn turn,
            Intake intake,
            Confirmer confirmer,
            Feeds feeds,
            Storage storage,
            DeliveryMeter meter,
            AckTimers ackTimers,
            Quota consumerQuota,
            long memoryLimitBytes) {
        this.turn = turn;
        this.intake = intake;
        this.confirmer = confirmer;
        this.feeds = feeds;
        this.storage = storage;
        this.meter = meter;
        this.ackTimers = ackTimers;
        this.consumerQuota = consumerQuota;
        transactionSpace = new TransactionSpace(memoryLimitBytes);
    }

    BrokerSession open(BrokerClient client, SessionListener listener) {
        Confirms confirms = confirmer.open(listener);
        Deliveries deliveries = new Deliveries(storage, meter, confirms, headerAdder, ackTimers.nowMillis());
        return new BrokerSession(
                client,
                listener,
                confirms,
                deliveries,
                turn,
                intake,
                transactionSpace,
                feeds,
                ackTimers,
                consumerQuota);
    }
}
