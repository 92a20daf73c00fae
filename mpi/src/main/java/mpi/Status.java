package mpi;

import io.muster.mpi.internal.Envelope;

/** Describes a message, or the end of a request. */
public final class Status {
    private final int source;
    private final int tag;
    private long bytes;
    private boolean cancelled;
    private int index;

    /** The empty status: any source, any tag and no data. */
    Status() {
        this(Envelope.EMPTY);
    }

    Status(Envelope message) {
        source = message.source();
        tag = message.tag();
        bytes = message.bytes();
        cancelled = message.cancelled();
    }

    /** The sender's rank. */
    public int getSource() {
        return source;
    }

    /** The message's tag. */
    public int getTag() {
        return tag;
    }

    /** Always {@link MPI#SUCCESS}: a call that fails throws, and returns no status. */
    public int getError() {
        return MPI.SUCCESS;
    }

    /** The place of the request in the array that was waited for or tested. */
    public int getIndex() {
        return index;
    }

    /** The number of items, or {@link MPI#UNDEFINED} if the message ends inside one. */
    public int getCount(Datatype datatype) throws MPIException {
        return narrow(datatype.map().itemsIn(bytes));
    }

    /** The number of basic elements, those of an incomplete item included. */
    public int getElements(Datatype datatype) throws MPIException {
        return narrow(datatype.map().elementsIn(bytes));
    }

    /** As {@link #getElements}, for any size. */
    public Count getElementsX(Datatype datatype) throws MPIException {
        return new Count(datatype.map().elementsIn(bytes));
    }

    /** Sets the size, in basic elements. */
    public void setElements(Datatype datatype, int count) throws MPIException {
        bytes = datatype.map().bytesOf(count);
    }

    /** As {@link #setElements}, for any size. */
    public void setElementsX(Datatype datatype, Count count) throws MPIException {
        bytes = datatype.map().bytesOf(count.getCount());
    }

    /** Whether the request ended by being cancelled. */
    public boolean isCancelled() throws MPIException {
        return cancelled;
    }

    /** Sets what {@link #isCancelled} returns. */
    public void setCancelled(boolean flag) throws MPIException {
        cancelled = flag;
    }

    Status at(int place) {
        index = place;
        return this;
    }

    private static int narrow(long count) {
        return count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
    }
}
