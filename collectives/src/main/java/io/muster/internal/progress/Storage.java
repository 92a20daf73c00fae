package io.muster.internal.progress;

import io.muster.internal.os.ArenaScope;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a span and its slices have in common: whether they are open, and what keeps their memory valid.
 *
 * <p>Memory is given back once it is closed and nothing holds it. A queued operation or a view takes a hold. A call
 * that ends at once takes none, which would cost two atomic updates: instead the close takes one for each gate that has
 * {@linkplain #admits admitted} the memory, and drops it inside that gate.
 */
public final class Storage {
    private static final Object EVERY_GATE = new Object();

    /** Read without ordering, so that loops can hoist it: an access that misses a close still finds valid memory. */
    private boolean open = true;

    /** The gate that admitted the memory last, or null once it is closed. A gate orders its reads with the close. */
    private @Nullable Object admitted;

    private List<Gate> gates = List.of();
    private final @Nullable Object owner;
    private final @Nullable Consumer<Storage> release;

    /** Null unless the memory belongs to an arena, which can free it however reachable it is. */
    private final @Nullable ArenaScope scope;

    /** One for being open, and one for each user. */
    private int holds = 1;

    /** Memory that lasts as long as its owner is reachable or, if that is a buffer of an arena, as the arena. */
    public Storage(@Nullable Object owner) {
        this.owner = owner;
        release = null;
        scope = owner instanceof Buffer buffer ? ArenaScope.of(buffer) : null;
        admitted = scope == null ? EVERY_GATE : null;
    }

    /** Memory that {@code release} gives back. */
    public Storage(@Nullable Object owner, Consumer<Storage> release) {
        this.owner = owner;
        this.release = release;
        scope = null;
    }

    public boolean isOpen() {
        return open && (scope == null || scope.isAlive());
    }

    public @Nullable ArenaScope scope() {
        return scope;
    }

    /** Begins a direct access by the program, unless the memory is closed. {@link #endAccess} must follow. */
    public boolean beginAccess() {
        return open && (scope == null || scope.tryAcquire());
    }

    @SuppressWarnings("ReachabilityFenceUsage") // A raw access cannot throw, so its fence needs no finally block.
    public void endAccess() {
        if (scope != null) {
            scope.release();
        }
        Reference.reachabilityFence(this);
    }

    /**
     * Whether the memory is open. If so, it stays valid until the calling thread, which holds this gate, releases it.
     */
    public boolean admits(Gate gate) {
        Object last = admitted;
        return last == gate || last == EVERY_GATE || admitSlowly(gate);
    }

    /** Whether the memory needs this object: an array is kept alive by whoever has its base. */
    boolean isOffHeap() {
        return owner != null;
    }

    /** Puts off the release until {@link #drop}; false if it is too late. */
    public boolean tryHold() {
        return release == null ? scope == null || scope.tryAcquire() : addHolds(1) > 0;
    }

    public void drop() {
        if (scope != null) {
            scope.release();
        } else if (release != null && addHolds(-1) == 0) {
            release.accept(this);
        }
    }

    public void close() {
        List<Gate> users;
        synchronized (this) {
            if (!open) {
                return;
            }
            open = false;
            admitted = null;
            users = gates;
            holds += users.size();
        }
        users.forEach(gate -> gate.defer(this::drop));
        if (release != null) {
            drop();
        }
    }

    private synchronized boolean admitSlowly(Gate gate) {
        if (scope != null) {
            boolean held = beginAccess();
            if (held) {
                gate.defer(this::drop);
            }
            return held;
        }
        if (open) {
            if (!gates.contains(gate)) {
                gates = new ArrayList<>(gates);
                gates.add(gate);
            }
            admitted = gate;
        }
        return open;
    }

    private synchronized int addHolds(int change) {
        holds = holds == 0 ? 0 : holds + change;
        return holds;
    }
}
