package mpi;

import io.muster.mpi.internal.PendingCall;
import io.muster.mpi.internal.PendingError;
import java.util.function.Supplier;

/** A send or receive that can be started again and again. */
public final class Prequest extends Request {
    private final Supplier<PendingCall> starter;

    Prequest(Context context, Supplier<PendingCall> starter) {
        super(context, null);
        this.starter = starter;
    }

    /** Starts the call, on what the buffer holds now. The request must not be active. */
    public void start() throws MPIException {
        if (isNull() || (transfer != null && !test())) {
            throw raise(new PendingError(
                    MPI.ERR_REQUEST, "the request has been freed, or is active and must be waited for."));
        }
        try {
            transfer = starter.get();
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Starts each, in order. */
    public static void startAll(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) {
            request.start();
        }
    }

    @Override
    void retire() {
        transfer = null;
    }
}
