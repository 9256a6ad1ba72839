package io.turnout.broker.spi;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A walk over some of the broker's objects, which can be spread over many turns of the event loop. Only the loop may
 * advance it. An object that exists throughout is seen once; one that is made or deleted meanwhile may be seen or not.
 */
@FunctionalInterface
public interface Scan<T> {
    /** Takes one short step, which gives at most one item. Returns false, and gives none, once the walk is over. */
    boolean advance(Consumer<? super T> sink);

    /** Walks a collection whose iterator tolerates changes to it. */
    static <T> Scan<T> of(Iterable<T> items) {
        Iterator<T> rest = items.iterator();
        return sink -> {
            if (!rest.hasNext()) {
                return false;
            }
            sink.accept(rest.next());
            return true;
        };
    }

    default <R> Scan<R> map(Function<T, R> mapper) {
        return sink -> advance(item -> sink.accept(mapper.apply(item)));
    }

    default Scan<T> filter(Predicate<T> wanted) {
        return sink -> advance(item -> {
            if (wanted.test(item)) {
                sink.accept(item);
            }
        });
    }

    default <R> Scan<R> flatMap(Function<T, Scan<R>> mapper) {
        Scan<T> outer = this;
        return new Scan<>() {
            private Scan<R> inner = sink -> false;

            @Override
            public boolean advance(Consumer<? super R> sink) {
                return inner.advance(sink) || outer.advance(item -> inner = mapper.apply(item));
            }
        };
    }

    /** Takes all the remaining steps at once, which holds up every client meanwhile. */
    default List<T> toList() {
        List<T> all = new ArrayList<>();
        for (boolean more = true; more; ) {
            more = advance(all::add);
        }
        return all;
    }
}
