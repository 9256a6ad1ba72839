package io.turnout.engine.internal.dispatch;

import io.turnout.engine.DestinationKind;
import io.turnout.engine.EventHandler;
import io.turnout.engine.Subscription;
import io.turnout.engine.internal.route.RoutedReader;
import io.turnout.engine.spi.Destination;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.SubscriptionStatus;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One thread that reads the ring in place, and calls the handlers of any number of subscriptions. */
final class Lane extends RoutedReader implements Worker.Duty {
    final StallWatch watch = new StallWatch(this, this::describeRunning);

    private final Dispatcher dispatcher;
    private final Set<Rider> riders = ConcurrentHashMap.newKeySet();
    private int currentMatch;
    private final BooleanSupplier endOfBatch = this::isEndOfBatch;

    Lane(Dispatcher dispatcher, String name, Worker worker) {
        super(dispatcher.ring, dispatcher.topology, name, worker::wake);
        this.dispatcher = dispatcher;
    }

    Subscription subscribe(SubscriptionPlan plan, EventHandler handler) {
        Rider rider = new Rider(plan, handler);
        riders.add(rider);
        plan.bindOrClose(rider.destination, rider::detach);
        return rider;
    }

    List<Recipient> recipients() {
        return List.copyOf(riders);
    }

    void detachAll() {
        riders.forEach(rider -> rider.closed = true);
    }

    @Override
    public int work() {
        return scan(Worker.BATCH);
    }

    @Override
    public boolean prepareToSleep() {
        return wakeOnNextEvent();
    }

    @Override
    protected DestinationKind destinationKind() {
        return DestinationKind.SUBSCRIPTION;
    }

    @Override
    protected void onEvent() {
        EventView event = null;
        for (int number = 0, count = count(); number < count; number++) {
            if (attachment(number) instanceof Rider rider) {
                if (event == null) {
                    event = view();
                    event.endOfBatch(endOfBatch);
                }
                currentMatch = number;
                rider.deliver(event);
            }
        }
    }

    private boolean isEndOfBatch() {
        return isLastInBatch(currentMatch);
    }

    private @Nullable String describeRunning() {
        return riders.stream()
                .filter(Rider::isRunning)
                .findAny()
                .map(rider -> "the handler of " + rider + " is running. A slow handler should be isolated.")
                .orElse(null);
    }

    private final class Rider extends Recipient {
        private final SubscriptionPlan plan;
        private final EventHandler handler;
        private final Destination destination;
        private volatile boolean closed;

        Rider(SubscriptionPlan plan, EventHandler handler) {
            super(plan.name(), dispatcher);
            this.plan = plan;
            this.handler = handler;
            destination = newDestination(plan.name(), this, false);
        }

        void deliver(EventView event) {
            beginCall(); // first, so that a closer either stops this call or waits for it
            if (!closed) {
                call(handler, event, true);
            }
            endCall();
        }

        @Override
        SubscriptionStatus status() {
            long unread = Math.max(0, dispatcher.ring.lastSequence() - position());
            return new SubscriptionStatus(
                    name(), plan.virtualHosts(), false, delivered(), failed(), 0, unread, dispatcher.ring.size());
        }

        @Override
        void detach() {
            closed = true;
            destination.close();
            riders.remove(this);
        }

        @Override
        public long dropped() {
            return 0;
        }

        @Override
        public int backlog() {
            return 0;
        }
    }
}
