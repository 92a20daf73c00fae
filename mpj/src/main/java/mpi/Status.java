package mpi;

import io.muster.Communicator;
import io.muster.mpi.internal.Envelope;

/** Describes a message, or the end of a request. */
public final class Status {
    /** The sender's rank. */
    public int source;

    /** The message's tag. */
    public int tag;

    /** The place of the request in the array that was waited for or tested. */
    public int index;

    /** The number of items received. */
    public int count;

    /** The number of array elements received. */
    public int numEls;

    private final Envelope message;

    /** The empty status: any source, any tag and no data. */
    public Status() {
        this(Envelope.EMPTY);
    }

    Status(Envelope message) {
        this.message = message;
        source = MPI.rank(message.source());
        tag = message.tag() == Communicator.ANY_TAG ? MPI.ANY_TAG : message.tag();
    }

    /** The number of items, or {@link MPI#UNDEFINED} if the message ends inside one. */
    public int Get_count(Datatype datatype) {
        return narrow(datatype.map().itemsIn(message.bytes()));
    }

    /** The number of array elements. */
    public int Get_elements(Datatype datatype) {
        return narrow(datatype.map().elementsIn(message.bytes()));
    }

    /** Whether the request ended by being cancelled. */
    public boolean Test_cancelled() {
        return message.cancelled();
    }

    /** Does nothing: the garbage collector frees a status. */
    public void free() {}

    Status counted(Datatype received) {
        count = Get_count(received);
        numEls = Get_elements(received);
        return this;
    }

    private static int narrow(long count) {
        return count < 0 || count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
    }
}
