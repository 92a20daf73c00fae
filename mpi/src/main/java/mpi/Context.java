package mpi;

import io.muster.Communicator;
import io.muster.internal.grid.Cartesian;
import io.muster.internal.layer.Layers;
import io.muster.mpi.internal.Adjacency;
import io.muster.mpi.internal.CommContext;
import io.muster.mpi.internal.Graph;
import io.muster.mpi.internal.MpiProcess;
import io.muster.mpi.internal.Neighbourhood;
import io.muster.mpi.internal.PendingCall;
import io.muster.mpi.internal.PendingError;
import java.nio.Buffer;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state behind a communicator's handle. */
final class Context extends CommContext<Request, MPIException> {
    final Attributes attributes = new Attributes();
    final Info info = new Info(Map.of());
    volatile Errhandler handler;
    volatile String name = "";

    // A topology has neighbours, and may be one of these two.
    @Nullable
    Neighbourhood neighbourhood;

    @Nullable
    Cartesian grid;

    @Nullable
    Graph graph;

    Context(MpiProcess process, Communicator engine, int[] members, Errhandler handler) {
        super(process, engine, members);
        this.handler = handler;
    }

    static void checkDirect(@Nullable Object buffer) {
        if (buffer instanceof Buffer nio && !nio.isDirect()) {
            throw new IllegalArgumentException(
                    "The buffer must be direct. Make it with MPI.newByteBuffer or the like.");
        }
    }

    Context subset(int... ranks) {
        return new Context(process, engine.subset(ranks), membersAt(ranks), handler);
    }

    Context taggedSubset(int tag, int[] ranks) {
        return new Context(
                process, (Communicator) Layers.of(engine).taggedSubset(tag, ranks), membersAt(ranks), handler);
    }

    /** Gives this new context a topology. */
    Context with(Adjacency edges, @Nullable Cartesian asGrid, @Nullable Graph asGraph) {
        neighbourhood = new Neighbourhood(this, edges, asGrid != null);
        grid = asGrid;
        graph = asGraph;
        return this;
    }

    Context with(Cartesian shape) {
        return with(Adjacency.of(shape, rank), shape, null);
    }

    /** Runs a step whose errors go to the handler. */
    <T extends @Nullable Object> T guarded(Supplier<T> step) throws MPIException {
        try {
            return step.get();
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    <T> T require(@Nullable T topology, String kind) throws MPIException {
        if (topology == null) {
            throw raise(new PendingError(MPI.ERR_TOPOLOGY, "the communicator has no " + kind + "."));
        }
        return topology;
    }

    @Override
    public MPIException raise(RuntimeException problem) {
        return handler.handle(problem);
    }

    @Override
    protected Request requestOf(@Nullable PendingCall transfer) {
        return transfer == null ? MPI.REQUEST_NULL : new Request(this, transfer);
    }

    /** The bindings refuse others than direct ones. */
    @Override
    protected void checkOutlastsCall(@Nullable Object one, @Nullable Object other) {
        checkDirect(one);
        checkDirect(other);
    }
}
