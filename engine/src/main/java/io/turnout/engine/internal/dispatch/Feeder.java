package io.turnout.engine.internal.dispatch;

import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The one thread that fills every mailbox. It runs no handler. */
final class Feeder implements Worker.Duty {
    final Worker worker;
    private final Queue<Feed> retired = new ConcurrentLinkedQueue<>();
    private volatile Feed[] feeds = {};

    Feeder(Worker worker) {
        this.worker = worker;
    }

    List<Feed> feeds() {
        return List.of(feeds);
    }

    synchronized void add(Feed feed) {
        Feed[] more = Arrays.copyOf(feeds, feeds.length + 1);
        more[feeds.length] = feed;
        feeds = more;
        worker.wake();
    }

    synchronized void remove(Feed feed) {
        feed.destination.close();
        feeds = Arrays.stream(feeds).filter(other -> !other.equals(feed)).toArray(Feed[]::new);
        retired.add(feed); // its cursor must stay until this thread is surely not reading behind it
        worker.wake();
    }

    @Override
    public int work() {
        for (Feed feed; (feed = retired.poll()) != null; ) {
            feed.close();
        }
        int most = 0;
        for (Feed feed : feeds) {
            most = Math.max(most, feed.pump());
        }
        return most;
    }

    @Override
    public boolean prepareToSleep() {
        for (Feed feed : feeds) {
            if (!feed.prepareToSleep()) {
                return false;
            }
        }
        return retired.isEmpty();
    }
}
