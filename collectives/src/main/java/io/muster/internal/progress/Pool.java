package io.muster.internal.progress;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Operations that are not in use, so that a call allocates none. The latest to come back is the next to go. */
public final class Pool<T> {
    private final Supplier<T> factory;
    private final List<T> items = new ArrayList<>();

    /** The items from here on are in use. They stay, so that one that comes straight back needs no store. */
    private int free;

    public Pool(Supplier<T> factory) {
        this.factory = factory;
    }

    public T take() {
        return free == 0 ? factory.get() : items.get(--free);
    }

    public void give(T item) {
        if (free == items.size()) {
            items.add(item);
        } else if (items.get(free) != item) {
            items.set(free, item);
        }
        free++;
    }
}
