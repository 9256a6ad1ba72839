package io.turnout.management.scan;

import io.turnout.broker.spi.Administration;
import io.turnout.broker.spi.Scan;
import io.turnout.broker.spi.Totals;
import io.turnout.transport.common.BrokerLoop;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Runs the broker's scans for another thread, one slice to a task of the event loop. */
public record Scanner(BrokerLoop loop) {
    private static final int STEPS_PER_SLICE = 1024;

    /** Returns a stream that fetches each slice as it is needed. */
    public <T> Stream<T> all(Function<Administration, Scan<T>> start) {
        Scan<T> scan = loop.call(broker -> start.apply(broker.administration()));
        Spliterator<List<T>> slices = new Spliterators.AbstractSpliterator<>(Long.MAX_VALUE, Spliterator.ORDERED) {
            private boolean more = true;

            @Override
            public boolean tryAdvance(Consumer<? super List<T>> action) {
                if (!more) {
                    return false;
                }
                List<T> slice = new ArrayList<>();
                more = loop.call(broker -> fill(slice, scan));
                action.accept(slice);
                return true;
            }
        };
        return StreamSupport.stream(slices, false).flatMap(List::stream);
    }

    /** Scans each of these virtual hosts in turn. */
    public <T> Stream<T> in(Collection<String> virtualHosts, BiFunction<Administration, String, Scan<T>> start) {
        return all(broker -> Scan.of(virtualHosts).flatMap(host -> start.apply(broker, host)));
    }

    public Totals totals() {
        return all(Administration::sumTotals).findAny().orElseThrow();
    }

    private static <T> boolean fill(List<T> slice, Scan<T> scan) {
        Consumer<T> sink = slice::add;
        for (int step = 0; step < STEPS_PER_SLICE; step++) {
            if (!scan.advance(sink)) {
                return false;
            }
        }
        return true;
    }
}
