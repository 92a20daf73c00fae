package mpi;

import io.muster.Communicator;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The sends that work on a copy, so that they return at once. */
final class BufferedSends {
    /** Open MPI sends this much without the attached buffer, and programs have come to rely on that. */
    private static final int ALWAYS_ALLOWED = 4096;

    private final Deque<io.muster.Request> underWay = new ArrayDeque<>();
    private byte @Nullable [] attached;

    void attach(byte[] buffer) throws MPIException {
        if (attached != null) {
            throw Environment.raise(MPI.ERR_BUFFER, "a buffer is attached already. Detach it first.");
        }
        attached = buffer;
    }

    byte @Nullable [] detach() throws MPIException {
        try {
            while (!underWay.isEmpty()) {
                underWay.remove().await();
            }
        } catch (RuntimeException e) {
            throw Environment.raise(e);
        }
        byte[] detached = attached;
        attached = null;
        return detached;
    }

    void send(Communicator engine, Items items, int destination, int tag) {
        int room = attached == null ? 0 : attached.length;
        if (items.bytes() > Math.max(room, ALWAYS_ALLOWED)) {
            throw new PendingError(
                    MPI.ERR_BUFFER,
                    "a buffered send of " + items.bytes() + " bytes does not fit the " + room
                            + " that are attached. Give MPI.attachBuffer more.");
        }
        while (!underWay.isEmpty() && underWay.element().test()) {
            underWay.remove();
        }
        underWay.add(engine.async().send(items.packed(), destination, tag));
    }
}
