package io.turnout.management.scan;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;

/** The first few of a stream's items in some order, and how many items it had. */
public record TopN<T>(List<T> items, int count) {
    /** Holds no more items at a time than it returns. */
    public static <T> TopN<T> of(Stream<T> all, int most, Comparator<T> order) {
        PriorityQueue<T> kept = new PriorityQueue<>(order.reversed());
        int[] count = {0};
        all.forEach(item -> {
            count[0]++;
            if (kept.size() < most) {
                kept.add(item);
            } else if (order.compare(item, kept.element()) < 0) {
                kept.remove();
                kept.add(item);
            }
        });
        return new TopN<>(kept.stream().sorted(order).toList(), count[0]);
    }
}
