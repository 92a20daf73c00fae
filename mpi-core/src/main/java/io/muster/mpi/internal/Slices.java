package io.muster.mpi.internal;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Knows the buffer that a result of {@code MPI.slice} is the tail of, for datatypes that reach below a slice's index 0.
 * Programs slice for every call and few have such a datatype, so nothing is kept until one exists.
 */
public final class Slices {
    private static final Map<Key, Buffer> WHOLES = new ConcurrentHashMap<>();
    private static final ReferenceQueue<Object> COLLECTED = new ReferenceQueue<>();
    private static volatile boolean tracking;

    private Slices() {}

    public static void startTracking() {
        tracking = true;
    }

    /** Returns the tail. */
    public static <B extends Buffer> B track(B tail, B source) {
        if (tracking) {
            for (Reference<?> dead = COLLECTED.poll(); dead != null; dead = COLLECTED.poll()) {
                WHOLES.remove(dead);
            }
            WHOLES.put(new Key(tail), WHOLES.getOrDefault(new Key(source), source));
        }
        return tail;
    }

    /** The buffer itself, unless it is a tracked slice. */
    public static Object wholeOf(Object buffer) {
        if (buffer instanceof ArrayTail tail) {
            return tail.array();
        }
        Buffer whole = WHOLES.get(new Key(buffer));
        return whole == null ? buffer : whole;
    }

    /** Weak, and by identity: buffers compare by their contents. */
    private static final class Key extends WeakReference<Object> {
        private final int hash;

        Key(Object buffer) {
            super(buffer, COLLECTED);
            hash = System.identityHashCode(buffer);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            Object buffer = get();
            return this == other || (buffer != null && other instanceof Key key && key.refersTo(buffer));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
