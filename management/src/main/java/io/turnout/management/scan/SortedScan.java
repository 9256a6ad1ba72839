package io.turnout.management.scan;

import java.util.Comparator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Sorts in bounded memory: each pass over the source picks the next window of items. No two items may compare as equal,
 * and one whose place in the order changes between two passes may be given twice, or not at all.
 */
public final class SortedScan<T> extends Spliterators.AbstractSpliterator<T> {
    /** What a window takes, which is under 1% of the heap. */
    public static final long WINDOW_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 128, 200 << 20);

    private static final long WINDOW = WINDOW_BYTES / 200;

    private final Supplier<Stream<T>> source;
    private final Comparator<T> order;
    private long wanted;
    private List<T> window = List.of();
    private int next;
    private @Nullable T last;

    private SortedScan(Supplier<Stream<T>> source, Comparator<T> order, long limit) {
        super(Long.MAX_VALUE, Spliterator.ORDERED);
        this.source = source;
        this.order = order;
        wanted = limit;
    }

    /** Returns the first items in order, up to a limit. Nothing is read until the stream is. */
    public static <T> Stream<T> of(Supplier<Stream<T>> source, Comparator<T> order, long limit) {
        return StreamSupport.stream(new SortedScan<>(source, order, limit), false);
    }

    @Override
    public boolean tryAdvance(Consumer<? super T> action) {
        if (next == window.size()) {
            window = List.of();
            next = 0;
            if (wanted > 0) {
                pass(last);
            }
            if (window.isEmpty()) {
                return false;
            }
        }
        last = window.get(next++);
        action.accept(last);
        return true;
    }

    private void pass(@Nullable T after) {
        Stream<T> rest = source.get().filter(item -> after == null || order.compare(item, after) > 0);
        TopN<T> first = TopN.of(rest, (int) Math.min(WINDOW, wanted), order);
        window = first.items();
        wanted = first.count() == window.size() ? 0 : wanted - window.size();
    }
}
