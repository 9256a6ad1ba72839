package io.turnout.server.demo;

import com.sun.management.ThreadMXBean;
import io.turnout.bus.BrokerConnection;
import io.turnout.bus.Message;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.HdrHistogram.Histogram;

/** Sends the flights in whole passes, waits for every subscriber to have its own, and measures that. */
final class Traffic {
    private final List<Message> flights;
    private final BrokerConnection publisher;
    private final List<Checker> subscribers;
    private final Set<Thread> serverThreads;
    private int passes;

    /** What some passes at full speed took. */
    record Cost(long events, double eventsPerSecond, double bytesPerEvent) {}

    Traffic(List<Message> flights, BrokerConnection publisher, List<Checker> subscribers, Set<Thread> serverThreads) {
        this.flights = flights;
        this.publisher = publisher;
        this.subscribers = subscribers;
        this.serverThreads = serverThreads;
    }

    long sent() {
        return (long) passes * flights.size();
    }

    Cost stream(int count) {
        long allocated = allocatedByServer();
        long start = System.nanoTime();
        for (int pass = 0; pass < count; pass++) {
            for (Message flight : flights) {
                publisher.send(flight);
            }
            passes++;
            subscribers.forEach(subscriber -> subscriber.await((long) passes * subscriber.expectedInOnePass()));
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        long events = (long) count * flights.size();
        return new Cost(events, events / seconds, (double) (allocatedByServer() - allocated) / events);
    }

    /** Makes one pass with one event in flight at a time, and returns the nanoseconds from each send to each arrival. */
    Map<Checker, Histogram> oneAtATime() {
        Map<Checker, Histogram> latencies = new LinkedHashMap<>();
        subscribers.forEach(subscriber -> latencies.put(subscriber, new Histogram(3)));
        for (int flight = 0; flight < flights.size(); flight++) {
            long start = System.nanoTime();
            publisher.send(flights.get(flight));
            for (var entry : latencies.entrySet()) {
                Checker subscriber = entry.getKey();
                if (subscriber.wants(flight)) {
                    subscriber.await((long) passes * subscriber.expectedInOnePass()
                            + entry.getValue().getTotalCount()
                            + 1);
                    entry.getValue().recordValue(subscriber.lastArrivalNanos() - start);
                }
            }
        }
        passes++;
        return latencies;
    }

    private long allocatedByServer() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return serverThreads.stream()
                .mapToLong(thread -> Math.max(0, threads.getThreadAllocatedBytes(thread.getId())))
                .sum();
    }
}
