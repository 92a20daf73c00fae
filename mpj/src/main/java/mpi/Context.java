package mpi;

import io.muster.Communicator;
import io.muster.mpi.internal.CommContext;
import io.muster.mpi.internal.MpiProcess;
import io.muster.mpi.internal.PendingCall;
import org.jspecify.annotations.Nullable;

/** The state behind a communicator's handle. */
final class Context extends CommContext<Request, MPIException> {
    final ObjectMessages objects;

    Context(MpiProcess process, Communicator engine, int[] members) {
        super(process, engine, members);
        objects = new ObjectMessages(engine.subset(allRanks()));
    }

    Context subset(int... ranks) {
        return MPIException.guarded(() -> new Context(process, engine.subset(ranks), membersAt(ranks)));
    }

    void close() {
        objects.close();
        engine.close();
    }

    @Override
    public MPIException raise(RuntimeException problem) {
        return MPIException.of(problem);
    }

    @Override
    protected Request requestOf(@Nullable PendingCall transfer) {
        return transfer == null ? MPI.REQUEST_NULL : new Request(transfer);
    }

    /** MPJ Express does, and programs refill their arrays before they wait. */
    @Override
    protected boolean copiesStartedSends() {
        return true;
    }

    @Override
    protected void checkOutlastsCall(@Nullable Object one, @Nullable Object other) {
        // Any array will do.
    }
}
