package mpi;

import io.muster.mpi.internal.Envelope;
import io.muster.mpi.internal.Neighbourhood;
import io.muster.mpi.internal.PendingCall;
import io.muster.mpi.internal.PendingError;
import io.muster.mpi.internal.ReducingCollectives;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A group of ranks that send each other messages and call collectives together. */
public class Comm extends CommNeighbours implements Freeable, Cloneable {
    /** For {@link Intracomm#splitType}: the ranks that share memory. */
    public static final int TYPE_SHARED = 0;

    private @Nullable Request duplication;

    Comm(@Nullable Context context) {
        this.context = context;
    }

    /** The number of ranks. */
    public final int getSize() throws MPIException {
        return context().size;
    }

    /** This process's number, from 0. */
    public final int getRank() throws MPIException {
        return context().rank;
    }

    /** The ranks, as a group. */
    public final Group getGroup() throws MPIException {
        return new Group(context().members);
    }

    /** False: there are no intercommunicators. */
    public final boolean isInter() throws MPIException {
        return false;
    }

    /** Whether this is a null handle: freed, or the result of a call that left this rank out. */
    public final boolean isNull() {
        return context == null;
    }

    /** {@link MPI#IDENT} for one communicator, {@link MPI#CONGRUENT} for equal groups, else as the groups compare. */
    public static int compare(Comm comm1, Comm comm2) throws MPIException {
        if (comm1.context() == comm2.context()) {
            return MPI.IDENT;
        }
        int groups = Group.compare(comm1.getGroup(), comm2.getGroup());
        return groups == MPI.IDENT ? MPI.CONGRUENT : groups;
    }

    /** A collective that makes a communicator of the same ranks and attributes, whose calls never mix with these. */
    public Comm dup() throws MPIException {
        return duplicate(context().info);
    }

    /** As {@link #dup}, with other hints. */
    public Comm dupWithInfo(Info info) throws MPIException {
        return duplicate(info);
    }

    /** Starts {@link #dup}. Wait for the result's {@link #getRequest} before using it. */
    public Comm iDup() throws MPIException {
        return startDuplicate();
    }

    /** The request of the {@link #iDup} that made this communicator, or else null. */
    public final @Nullable Request getRequest() {
        return duplication;
    }

    /** As {@link #dup}, with an unchecked exception. */
    @Override
    public Comm clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    @Override
    public final void free() throws MPIException {
        Context freed = context();
        if (this == MPI.COMM_WORLD || this == MPI.COMM_SELF) {
            throw freed.raise(new PendingError(MPI.ERR_COMM, "a predefined communicator cannot be freed."));
        }
        if (freed.neighbourhood != null) {
            freed.neighbourhood.close();
        }
        freed.engine.close();
        context = null;
    }

    /** Waits for all ranks, and frees the communicator. */
    public final void disconnect() throws MPIException {
        barrier();
        free();
    }

    /** Ends the whole job, with this exit status, or with 1 if that would read as 0. */
    public final void abort(int errorCode) throws MPIException {
        Environment.abort(errorCode);
    }

    /** Decides what errors do, here and in the communicators that are made from this one afterwards. */
    public final void setErrhandler(Errhandler errhandler) throws MPIException {
        context().handler = Objects.requireNonNull(errhandler, "errhandler");
    }

    /** The error handler, which is {@link MPI#ERRORS_ARE_FATAL} at first. */
    public final Errhandler getErrhandler() throws MPIException {
        return context().handler;
    }

    /** Ends the job if errors are fatal, and otherwise returns. */
    public void callErrhandler(int errorCode) throws MPIException {
        context().raise(new PendingError(errorCode, "the program called the error handler."));
    }

    /** Names this communicator, on this rank. */
    public final void setName(String name) throws MPIException {
        context().name = name.substring(0, Math.min(name.length(), MPI.MAX_OBJECT_NAME - 1));
    }

    /** The name, which is empty for a derived communicator that was given none. */
    public final String getName() throws MPIException {
        return context().name;
    }

    /** Adds hints. */
    public final void setInfo(Info info) throws MPIException {
        context().info.addAll(info);
    }

    /** A copy of the hints. */
    public final Info getInfo() throws MPIException {
        return context().info.dup();
    }

    /** A new key for attributes. */
    public static int createKeyval() throws MPIException {
        return Attributes.createKey();
    }

    /** Gives a key back. */
    public static void freeKeyval(int keyval) throws MPIException {
        Attributes.freeKey(keyval);
    }

    /** Keeps a copy of a serializable value under a key. */
    public final void setAttr(int keyval, @Nullable Object value) throws MPIException {
        try {
            context().attributes.set(keyval, value);
        } catch (PendingError e) {
            throw context().raise(e);
        }
    }

    /** The value under a key, or null. The predefined keys, such as {@link MPI#TAG_UB}, hold an Integer. */
    public final @Nullable Object getAttr(int keyval) throws MPIException {
        try {
            return context().attributes.get(keyval);
        } catch (PendingError e) {
            throw context().raise(e);
        }
    }

    /** Removes the value under a key. */
    public final void deleteAttr(int keyval) throws MPIException {
        try {
            context().attributes.delete(keyval);
        } catch (PendingError e) {
            throw context().raise(e);
        }
    }

    /** Sets each item of {@code inOutBuf} to {@code in op inOut}, on this rank alone. */
    public static void reduceLocal(@Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op)
            throws MPIException {
        Context self = MPI.COMM_SELF.context();
        try {
            ReducingCollectives.local(self.engine, inBuf, inOutBuf, count, type, op);
        } catch (RuntimeException e) {
            throw Environment.raise(e);
        }
    }

    /** The copy is of this one's class. */
    final Intracomm duplicate(Info info) throws MPIException {
        Context on = context();
        return inherit(on.guarded(() -> new Context(on.process, on.engine.dup(), on.members, on.handler)), info);
    }

    /** A subset needs no messages, so the request has nothing to wait for. */
    final Intracomm startDuplicate() throws MPIException {
        Context on = context();
        Intracomm copy = inherit(on.guarded(() -> on.subset(on.allRanks())), on.info);
        ((Comm) copy).duplication = new Request(on, PendingCall.done(Envelope.EMPTY));
        return copy;
    }

    private Intracomm inherit(Context copy, Info info) throws MPIException {
        Context on = context();
        copy.attributes.copyFrom(on.attributes);
        copy.info.addAll(info);
        Neighbourhood neighbourhood = on.neighbourhood;
        if (neighbourhood == null) {
            return new Intracomm(copy);
        }
        on.guarded(() -> copy.with(neighbourhood.edges, on.grid, on.graph));
        return on.grid == null ? new GraphComm(copy) : new CartComm(copy);
    }
}
