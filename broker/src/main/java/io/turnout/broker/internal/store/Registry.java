package io.turnout.broker.internal.store;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/** Gives objects small numbers, so that per-message tables hold no references, whose stores cost a collector's barrier. */
public final class Registry<T> {
    private final List<@Nullable T> items = new ArrayList<>();
    private final IntArrayList free = new IntArrayList();

    public int add(T item) {
        if (free.isEmpty()) {
            items.add(item);
            return items.size() - 1;
        }
        int id = free.removeAt(free.size() - 1);
        items.set(id, item);
        return id;
    }

    public T get(int id) {
        return Objects.requireNonNull(items.get(id));
    }

    /** Returns one more than the highest id that has been given out. */
    int idLimit() {
        return items.size();
    }

    /** Returns null for an id that is free. */
    @Nullable
    T find(int id) {
        return items.get(id);
    }

    public void remove(int id) {
        items.set(id, null);
        free.addInt(id);
    }
}
