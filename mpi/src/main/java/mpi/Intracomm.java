package mpi;

import static mpi.Reductions.Fold.EX_SCAN;
import static mpi.Reductions.Fold.SCAN;

import io.muster.Span;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator within one group, which every communicator here is. */
public class Intracomm extends Comm {
    Intracomm(@Nullable Context context) {
        super(context);
    }

    @Override
    public Intracomm clone() {
        return (Intracomm) super.clone();
    }

    @Override
    public Intracomm dup() throws MPIException {
        return duplicate(context().info);
    }

    @Override
    public Intracomm dupWithInfo(Info info) throws MPIException {
        return duplicate(info);
    }

    @Override
    public Intracomm iDup() throws MPIException {
        return startDuplicate();
    }

    /**
     * A collective that makes one communicator of the ranks that give the same colour, ordered by key and then by rank.
     * The colour {@link MPI#UNDEFINED} gives a null communicator.
     */
    public final Intracomm split(int colour, int key) throws MPIException {
        Context on = context();
        try {
            if (colour < 0 && colour != MPI.UNDEFINED) {
                throw new PendingError(MPI.ERR_ARG, "the colour is " + colour + ". Give 0 or more, or MPI.UNDEFINED.");
            }
            int[] choices = new int[2 * on.size];
            on.engine.allgather(Span.of(new int[] {colour, key}), Span.of(choices));
            if (colour == MPI.UNDEFINED) {
                return new Intracomm(null);
            }
            return new Intracomm(on.subset(IntStream.range(0, on.size)
                    .filter(rank -> choices[2 * rank] == colour)
                    .boxed()
                    .sorted(Comparator.comparingInt(rank -> choices[2 * rank + 1]))
                    .mapToInt(Integer::intValue)
                    .toArray()));
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    /** A {@link #split} by node, for {@link Comm#TYPE_SHARED}; {@link MPI#UNDEFINED} gives a null communicator. */
    public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
        Context on = context();
        if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
            throw on.raise(new PendingError(
                    MPI.ERR_ARG, "the type is " + splitType + ". Give Comm.TYPE_SHARED or MPI.UNDEFINED."));
        }
        return split(splitType == TYPE_SHARED ? on.engine.nodeOf(on.rank) : MPI.UNDEFINED, key);
    }

    /** A collective that makes a communicator of a group of these ranks; a null one on the ranks outside it. */
    public final Intracomm create(Group group) throws MPIException {
        Context on = context();
        if (group.isNull()) {
            throw on.raise(new PendingError(MPI.ERR_GROUP, "the group has been freed."));
        }
        int[] ranks = Arrays.stream(group.members())
                .map(member -> Group.rankIn(on.members, member))
                .toArray();
        try {
            if (Arrays.stream(ranks).anyMatch(rank -> rank == MPI.UNDEFINED)) {
                throw new PendingError(MPI.ERR_GROUP, "the group has a member that the communicator lacks.");
            }
            return new Intracomm(group.getRank() == MPI.UNDEFINED ? null : on.subset(ranks));
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    /** As {@link #create}, but only the group's members need to call it. */
    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        if (tag < 0) {
            throw context().raise(new PendingError(MPI.ERR_TAG, "the tag is " + tag + ", but tags are 0 or more."));
        }
        return create(group);
    }

    /** Combines the items of the ranks up to and including this one. */
    public void scan(@Nullable Object sendBuf, @Nullable Object recvBuf, int count, Datatype type, Op op)
            throws MPIException {
        Reductions.fold(context(), SCAN, sendBuf, recvBuf, count, type, op, 0, true);
    }

    /** Starts {@link #scan(Object, Object, int, Datatype, Op)}. */
    public Request iScan(@Nullable Buffer sendBuf, @Nullable Buffer recvBuf, int count, Datatype type, Op op)
            throws MPIException {
        return Reductions.fold(context(), SCAN, sendBuf, recvBuf, count, type, op, 0, false);
    }

    /** A scan in place. */
    public void scan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        Reductions.fold(context(), SCAN, Operands.IN_PLACE, buf, count, type, op, 0, true);
    }

    /** Starts {@link #scan(Object, int, Datatype, Op)}. */
    public Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return Reductions.fold(context(), SCAN, Operands.IN_PLACE, buf, count, type, op, 0, false);
    }

    /** Combines the items of the ranks before this one. Rank 0's buffer is not written. */
    public void exScan(@Nullable Object sendBuf, @Nullable Object recvBuf, int count, Datatype type, Op op)
            throws MPIException {
        Reductions.fold(context(), EX_SCAN, sendBuf, recvBuf, count, type, op, 0, true);
    }

    /** Starts {@link #exScan(Object, Object, int, Datatype, Op)}. */
    public Request iExScan(@Nullable Buffer sendBuf, @Nullable Buffer recvBuf, int count, Datatype type, Op op)
            throws MPIException {
        return Reductions.fold(context(), EX_SCAN, sendBuf, recvBuf, count, type, op, 0, false);
    }

    /** An exScan in place. */
    public void exScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        Reductions.fold(context(), EX_SCAN, Operands.IN_PLACE, buf, count, type, op, 0, true);
    }

    /** Starts {@link #exScan(Object, int, Datatype, Op)}. */
    public Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return Reductions.fold(context(), EX_SCAN, Operands.IN_PLACE, buf, count, type, op, 0, false);
    }
}
