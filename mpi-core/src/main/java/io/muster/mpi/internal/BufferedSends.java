package io.muster.mpi.internal;

import io.muster.Communicator;
import io.muster.Request;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** The sends that work on a copy, so that they return at once. Any thread may call. */
public final class BufferedSends {
    /** Open MPI sends this much without the attached buffer, and programs have come to rely on that. */
    private static final int ALWAYS_ALLOWED = 4096;

    private final Queue<Request> underWay = new ConcurrentLinkedQueue<>();
    private @Nullable Object attached;
    private volatile int room;

    /** The buffer itself is not written. */
    public synchronized void attach(Object buffer, int bytes) {
        if (attached != null) {
            throw new PendingError(PendingError.ERR_BUFFER, "a buffer is attached already. Detach it first.");
        }
        attached = buffer;
        room = bytes;
    }

    public synchronized @Nullable Object detach() {
        for (Request send = underWay.poll(); send != null; send = underWay.poll()) {
            send.await();
        }
        Object detached = attached;
        attached = null;
        room = 0;
        return detached;
    }

    void send(Communicator engine, Items items, int destination, int tag) {
        if (items.bytes() > Math.max(room, ALWAYS_ALLOWED)) {
            throw new PendingError(
                    PendingError.ERR_BUFFER,
                    "a buffered send of " + items.bytes() + " bytes does not fit the " + room
                            + " that are attached. Attach a larger buffer.");
        }
        for (Request oldest = underWay.peek(); oldest != null && oldest.test(); oldest = underWay.peek()) {
            underWay.remove(oldest);
        }
        underWay.add(engine.async().send(items.packed(), destination, tag));
    }
}
