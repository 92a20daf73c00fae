package mpi;

import io.muster.MismatchException;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a request: the engine's call, if it needs one, and what remains to do after it. */
final class Transfer {
    /** Whether the data reaches the program's buffer only when the end is seen. */
    final boolean unpacks;

    private final Supplier<Status> completion;
    private io.muster.@Nullable Request call;
    private @Nullable Status status;
    private @Nullable PendingError error;

    Transfer(io.muster.@Nullable Request call, boolean unpacks, Supplier<Status> completion) {
        this.call = call;
        this.unpacks = unpacks;
        this.completion = completion;
    }

    /** One that has nothing to wait for. */
    static Transfer done(Status status) {
        return new Transfer(null, false, () -> status);
    }

    /** Waits until one of the transfers, none of which has ended, does. */
    static void awaitAny(List<Transfer> transfers) {
        try {
            io.muster.Request.awaitAny(transfers.stream()
                    .map(transfer -> Objects.requireNonNull(transfer.call))
                    .toArray(io.muster.Request[]::new));
        } catch (MismatchException e) {
            if (transfers.stream().noneMatch(transfer -> transfer.endsTruncated(e))) {
                throw e;
            }
        }
    }

    /** Moves data; true once the call has ended. */
    boolean advance(boolean waits) {
        if (call == null) {
            return true;
        }
        try {
            if (waits) {
                call.await();
            }
            return call.test();
        } catch (MismatchException e) {
            if (!endsTruncated(e)) {
                throw e;
            }
            return true;
        }
    }

    /** Whether the call has ended, as far as is known without moving data. */
    boolean hasEnded() {
        return call == null || !call.isActive();
    }

    /** Of a transfer that has ended. */
    Status status() {
        if (error != null) {
            throw error;
        }
        if (status == null) {
            status = completion.get();
        }
        return status;
    }

    void cancel() {
        if (call != null && call.cancel()) {
            status = new Status().cancelled();
        }
    }

    /** A message that is too long ends its receive, whereas a failure of the group leaves the request active. */
    private boolean endsTruncated(MismatchException mismatch) {
        if (!hasEnded()) {
            return false;
        }
        error = Messages.truncation(mismatch);
        return true;
    }
}
