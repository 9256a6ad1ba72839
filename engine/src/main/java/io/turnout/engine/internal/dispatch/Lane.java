package io.turnout.engine.internal.dispatch;

import io.turnout.engine.DestinationKind;
import io.turnout.engine.EventHandler;
import io.turnout.engine.Subscription;
import io.turnout.engine.internal.route.Intake;
import io.turnout.engine.internal.route.RoutedReader;
import io.turnout.engine.spi.Destination;
import io.turnout.engine.spi.EventView;
import io.turnout.engine.spi.SubscriptionStatus;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One thread that reads the ring in place, and calls the handlers of any number of subscriptions. */
final class Lane extends RoutedReader implements Worker.Duty {
    final StallWatch watch = new StallWatch(this, this::describeRunning);

    private final Dispatcher dispatcher;
    private final Worker worker;
    private final Set<Rider> riders = ConcurrentHashMap.newKeySet();
    private final Queue<Rider> closing = new ConcurrentLinkedQueue<>();
    private int currentMatch;
    private final BooleanSupplier endOfBatch = this::isEndOfBatch;

    Lane(Dispatcher dispatcher, String name, Worker worker) {
        super(dispatcher.ring, dispatcher.topology, name, worker::wake);
        this.dispatcher = dispatcher;
        this.worker = worker;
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

    void stopCalls() {
        riders.forEach(Rider::stopCalls);
    }

    @Override
    public int work() {
        int count = scan(Worker.BATCH);
        if (count > 0 && !closing.isEmpty()) {
            closing.forEach(Rider::hasClosed);
        }
        return count;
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
        private static final long OPEN = Long.MAX_VALUE;

        private final SubscriptionPlan plan;
        private final EventHandler handler;
        private final Destination destination;
        private final Intake intake;
        /** Later events are not delivered. */
        private volatile long endsAfter = OPEN;
        /** Later events were counted when calls stopped. Guarded by this. */
        private long countedAfter = -1;

        private volatile long dropped;

        Rider(SubscriptionPlan plan, EventHandler handler) {
            super(plan.name(), dispatcher);
            this.plan = plan;
            this.handler = handler;
            destination = newDestination(plan.name(), this, false);
            intake = new Intake(dispatcher.ring, destination);
        }

        void deliver(EventView event) {
            long sequence = event.sequence();
            beginCall(sequence); // first, so that a closer either stops this call or waits for it
            if (sequence <= endsAfter) {
                call(handler, event, true);
            } else {
                countSkipped(sequence);
            }
            endCall();
        }

        @Override
        SubscriptionStatus status() {
            long unread = Math.max(0, dispatcher.ring.lastSequence() - position());
            return new SubscriptionStatus(
                    name(), plan.virtualHosts(), false, delivered(), failed(), dropped, unread, dispatcher.ring.size());
        }

        @Override
        void detach() {
            intake.unbind();
            stopCalls();
            release();
        }

        @Override
        synchronized void beginClosing() {
            intake.unbind();
            if (!hasClosed()) {
                closing.add(this);
            }
        }

        /** Looks ahead in the ring, so as not to wait for the lane's other handlers when nothing is left for this one. */
        @Override
        synchronized boolean hasClosed() {
            long reached = Math.max(position(), lastCalled());
            if (endsAfter == OPEN && intake.isEmptyAfter(reached)) {
                endsAfter = reached;
                release();
            }
            return endsAfter != OPEN;
        }

        @Override
        boolean waitsForSpill() {
            return intake.waitsInSpill();
        }

        @Override
        Worker worker() {
            return worker;
        }

        @SuppressWarnings("NonAtomicVolatileUpdate") // only under this monitor
        synchronized void stopCalls() {
            if (endsAfter == OPEN) {
                endsAfter = -1;
                countedAfter = Math.max(position(), lastCalled());
                dropped += intake.countAfter(countedAfter);
            }
        }

        @SuppressWarnings("NonAtomicVolatileUpdate") // only under this monitor
        private synchronized void countSkipped(long sequence) {
            if (sequence <= countedAfter) {
                dropped++;
            }
        }

        private void release() {
            destination.close();
            riders.remove(this);
            closing.removeIf(this::equals);
        }

        @Override
        public long dropped() {
            return dropped;
        }

        @Override
        public int backlog() {
            return 0;
        }
    }
}
