package io.turnout.engine.internal.dispatch;

import io.turnout.engine.DestinationKind;
import io.turnout.engine.internal.route.RoutedReader;
import io.turnout.engine.spi.EventView;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The one thread that copies events from the ring into every mailbox. It runs no handler. */
final class Feeder extends RoutedReader implements Worker.Duty {
    final Worker worker;
    private final List<Feed> behind = new ArrayList<>();
    private final List<Feed> offered = new ArrayList<>();
    private final Queue<Feed> removed = new ConcurrentLinkedQueue<>();
    private final Runnable afterProgress;

    Feeder(Dispatcher dispatcher, Worker worker, Runnable afterProgress) {
        super(dispatcher.ring, dispatcher.topology, "the feeder", worker::wake);
        this.worker = worker;
        this.afterProgress = afterProgress;
    }

    /** Safe for any thread. */
    void remove(Feed feed) {
        feed.destination.close();
        removed.add(feed); // its cursor must stay until this thread is surely not reading behind it
        worker.wake();
    }

    @Override
    public int work() {
        for (Feed feed; (feed = removed.poll()) != null; ) {
            feed.close();
            behind.remove(feed);
        }
        int most = 0;
        for (int i = behind.size() - 1; i >= 0; i--) {
            most = Math.max(most, behind.get(i).catchUpWith(index()));
            if (!behind.get(i).isBehind()) {
                behind.remove(i);
            }
        }
        most = Math.max(most, scan(Worker.BATCH));
        if (most > 0) {
            afterProgress.run();
        }
        return most;
    }

    /** A full mailbox wakes this thread itself, when it has room again. */
    @Override
    public boolean prepareToSleep() {
        for (int i = 0; i < behind.size(); i++) {
            if (behind.get(i).mailbox.accepts()) {
                return false;
            }
        }
        return removed.isEmpty() && wakeOnNextEvent();
    }

    @Override
    protected DestinationKind destinationKind() {
        return DestinationKind.SUBSCRIPTION;
    }

    @Override
    protected void onEvent() {
        EventView event = null;
        for (int number = 0, count = count(); number < count; number++) {
            if (attachment(number) instanceof Feed feed && !feed.isBehind()) {
                event = event == null ? view() : event;
                offer(feed, event);
            }
        }
    }

    @Override
    protected void onBatchEnd() {
        for (int i = 0; i < offered.size(); i++) {
            Feed feed = offered.get(i);
            feed.offered = false;
            feed.writer.flush();
        }
        offered.clear();
    }

    private void offer(Feed feed, EventView event) {
        if (!feed.writer.offer(event)) {
            feed.fallBehind(index() - 1);
            behind.add(feed);
        } else if (!feed.offered) {
            feed.offered = true;
            offered.add(feed);
        }
    }
}
