package io.muster;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a span and its slices have in common: whether they are open, and what keeps their addresses valid. */
final class Storage {
    /** Read without ordering, so that loops can hoist it: an access that misses a close still finds valid memory. */
    boolean open = true;

    final @Nullable Object owner;

    private final @Nullable Consumer<Storage> release;

    /** One for being open, and one for each request or view that uses the memory. */
    private final AtomicInteger holds = new AtomicInteger(1);

    /** Memory that lasts as long as its owner is reachable. */
    Storage(@Nullable Object owner) {
        this(owner, null);
    }

    /** Memory that {@code release} gives back, once it is closed and nothing holds it. */
    Storage(@Nullable Object owner, @Nullable Consumer<Storage> release) {
        this.owner = owner;
        this.release = release;
    }

    /** Puts off the release until {@link #drop}. */
    void hold() {
        if (release != null && holds.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
            throw new IllegalArgumentException("the span is closed.");
        }
    }

    void drop() {
        if (release != null && holds.decrementAndGet() == 0) {
            release.accept(this);
        }
    }

    void close() {
        synchronized (this) {
            if (!open) {
                return;
            }
            open = false;
        }
        drop();
    }
}
