package io.muster.internal.progress;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a span and its slices have in common: whether they are open, and what keeps their addresses valid. */
public final class Storage {
    /** Read without ordering, so that loops can hoist it: an access that misses a close still finds valid memory. */
    private boolean open = true;

    private final @Nullable Object owner;

    private final @Nullable Consumer<Storage> release;

    /** One for being open, and one for each request or view that uses the memory. */
    private final AtomicInteger holds = new AtomicInteger(1);

    /** Memory that lasts as long as its owner is reachable. */
    public Storage(@Nullable Object owner) {
        this(owner, null);
    }

    /** Memory that {@code release} gives back, once it is closed and nothing holds it. */
    public Storage(@Nullable Object owner, @Nullable Consumer<Storage> release) {
        this.owner = owner;
        this.release = release;
    }

    public boolean isOpen() {
        return open;
    }

    /** Whether the memory needs this object: an array is kept alive by whoever has its base. */
    boolean isOffHeap() {
        return owner != null;
    }

    /** Puts off the release until {@link #drop}; false if it is too late. */
    public boolean tryHold() {
        int count = holds.get();
        while (release != null && count != 0 && !holds.compareAndSet(count, count + 1)) {
            count = holds.get();
        }
        return count != 0;
    }

    public void drop() {
        if (release != null && holds.decrementAndGet() == 0) {
            release.accept(this);
        }
    }

    public void close() {
        synchronized (this) {
            if (!open) {
                return;
            }
            open = false;
        }
        drop();
    }
}
