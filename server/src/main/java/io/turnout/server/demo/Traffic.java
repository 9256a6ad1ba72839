package io.turnout.server.demo;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** Sends the flights in whole passes, waits for every subscriber to have its own, and measures that. */
final class Traffic {
    private final List<Flight> flights;
    private final AmqpClient publisher;
    private final List<Checker> subscribers;
    private int passes;

    /** What some passes at full speed took. */
    record Cost(long events, double eventsPerSecond, double bytesPerEvent) {}

    Traffic(List<Flight> flights, AmqpClient publisher, List<Checker> subscribers) {
        this.flights = flights;
        this.publisher = publisher;
        this.subscribers = subscribers;
    }

    long sent() {
        return (long) passes * flights.size();
    }

    Cost stream(int count) throws IOException {
        long allocated = allocatedByServer();
        long start = System.nanoTime();
        for (int pass = 0; pass < count; pass++) {
            for (Flight flight : flights) {
                publisher.publish(flight);
            }
            publisher.flush();
            passes++;
            subscribers.forEach(subscriber -> subscriber.await((long) passes * subscriber.expectedInOnePass()));
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        long events = (long) count * flights.size();
        return new Cost(events, events / seconds, (double) (allocatedByServer() - allocated) / events);
    }

    /** Makes one pass with one flight in the air, and returns the nanoseconds from each send to each arrival. */
    Map<Checker, Histogram> oneAtATime() throws IOException {
        Map<Checker, Histogram> latencies = new LinkedHashMap<>();
        subscribers.forEach(subscriber -> latencies.put(subscriber, new Histogram(3)));
        for (int flight = 0; flight < flights.size(); flight++) {
            long start = System.nanoTime();
            publisher.publish(flights.get(flight));
            publisher.flush();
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

    /** Counts every thread but those that play the clients. */
    private static long allocatedByServer() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !thread.equals(Thread.currentThread())
                        && !thread.getName().equals(SocketClient.THREAD_NAME))
                .mapToLong(thread -> Math.max(0, threads.getThreadAllocatedBytes(thread.getId())))
                .sum();
    }
}
