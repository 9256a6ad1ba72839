package io.turnout.broker.internal.session;

import io.turnout.broker.internal.loop.Quotas;
import io.turnout.broker.internal.model.HeapSizes;
import io.turnout.broker.internal.queue.Feeds;
import io.turnout.broker.internal.store.Storage;
import io.turnout.broker.spi.MemoryBudget;
import io.turnout.broker.spi.SessionListener;

/** Makes sessions, each with its own confirms and deliveries. */
public final class Sessions {
    private final Intake intake;
    private final Confirmer confirmer;
    private final Feeds feeds;
    private final Storage storage;
    private final DeliveryMeter meter;
    private final AckTimers ackTimers;
    private final Quotas quotas;
    private final TransactionSpace transactionSpace;
    private final HeaderAdder headerAdder = new HeaderAdder();

    public Sessions(
            Intake intake,
            Confirmer confirmer,
            Feeds feeds,
            Storage storage,
            DeliveryMeter meter,
            AckTimers ackTimers,
            Quotas quotas,
            MemoryBudget budget) {
        this.intake = intake;
        this.confirmer = confirmer;
        this.feeds = feeds;
        this.storage = storage;
        this.meter = meter;
        this.ackTimers = ackTimers;
        this.quotas = quotas;
        transactionSpace = new TransactionSpace(budget);
    }

    BrokerSession open(BrokerClient client, SessionListener listener) {
        // The first is spared, so that an operator can always connect and delete something. Connections have their own
        // limit.
        if (!client.sessions.isEmpty()) {
            quotas.channels().checkRoomFor(HeapSizes.CHANNEL);
        }
        quotas.channels().add(HeapSizes.CHANNEL);
        Confirms confirms = confirmer.open(listener);
        Deliveries deliveries =
                new Deliveries(storage, meter, confirms, headerAdder, client.operations, ackTimers.nowMillis());
        return new BrokerSession(
                client, listener, confirms, deliveries, intake, transactionSpace, feeds, ackTimers, quotas);
    }
}
