package mpi;

import io.muster.mpi.internal.PendingCall;
import java.util.Arrays;
import java.util.function.Supplier;

/** A send or receive that can be started again and again. */
public final class Prequest extends Request {
    private final Supplier<PendingCall> starter;

    Prequest(Supplier<PendingCall> starter) {
        super(null);
        this.starter = starter;
    }

    /** Starts the call, on what the array holds now. */
    public void Start() {
        if (Test() == null) {
            throw new MPIException("the request is still active. Wait for it before starting it again.");
        }
        transfer = MPIException.guarded(starter);
    }

    /** Starts each, in order. */
    public static void Startall(Prequest[] requests) {
        Arrays.stream(requests).forEach(Prequest::Start);
    }
}
