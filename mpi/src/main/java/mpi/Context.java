package mpi;

import io.muster.Communicator;
import java.util.Arrays;
import java.util.Map;

/** The state behind a communicator's handle. */
final class Context {
    final Communicator engine;
    final int rank;
    final int size;

    /** The members' ranks in the world. */
    final int[] members;

    final Operands operands;
    final Attributes attributes = new Attributes();
    final Info info = new Info(Map.of());
    Errhandler handler;
    String name = "";

    Context(Communicator engine, int[] members, Errhandler handler) {
        this.engine = engine;
        this.members = members;
        this.handler = handler;
        rank = engine.rank();
        size = engine.size();
        operands = new Operands(size);
    }

    Context subset(int... ranks) {
        return new Context(
                engine.subset(ranks),
                Arrays.stream(ranks).map(each -> members[each]).toArray(),
                handler);
    }

    boolean isRoot(int root) {
        if (root < 0 || root >= size) {
            throw badRank(MPI.ERR_ROOT, "root", root);
        }
        return root == rank;
    }

    PendingError badRank(int errorClass, String role, int bad) {
        return new PendingError(
                errorClass, "the " + role + " is " + bad + ", but the ranks are 0 to " + (size - 1) + ".");
    }

    /** Finishes a blocking collective, which has no request to return. */
    Request ended() {
        Runnable completion = operands.takeCompletion();
        if (completion != null) {
            completion.run();
        }
        return MPI.REQUEST_NULL;
    }

    /** Wraps a collective that has started. */
    Request started(io.muster.Request call) {
        Runnable completion = operands.takeCompletion();
        return new Request(this, new Transfer(call, completion != null, () -> {
            if (completion != null) {
                completion.run();
            }
            return new Status();
        }));
    }

    MPIException raise(RuntimeException problem) {
        operands.takeCompletion();
        return handler.handle(problem);
    }
}
