package mpi;

import io.muster.mpi.internal.PendingCall;
import io.muster.mpi.internal.PendingError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A call that has started. Once a wait or test has reported its end, the request is null or, if it is persistent,
 * inactive. Waits and tests pass over such requests, and give them an empty status.
 */
public class Request implements Freeable {
    /** Null for a null request. */
    @Nullable
    Context context;

    /** Null unless active. */
    @Nullable
    PendingCall transfer;

    Request() {}

    Request(Context context, @Nullable PendingCall transfer) {
        this.context = context;
        this.transfer = transfer;
    }

    /** Lets the call run to its end unwatched. A call that has yet to unpack into a derived datatype is refused. */
    @Override
    public void free() throws MPIException {
        if (transfer != null && transfer.unpacks && !test()) {
            throw raise(new PendingError(
                    MPI.ERR_REQUEST, "the request has yet to unpack its datatype. Wait for it instead."));
        }
        context = null;
        transfer = null;
    }

    /** Withdraws a receive that no message has matched. It must still be waited for; see {@link Status#isCancelled}. */
    public final void cancel() throws MPIException {
        if (isNull()) {
            throw Environment.raise(MPI.ERR_REQUEST, "a null request cannot be cancelled.");
        }
        try {
            if (transfer != null) {
                transfer.cancel();
            }
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Whether this is a null handle. */
    public final boolean isNull() {
        return context == null;
    }

    /** Waits for the end. */
    public final void waitFor() throws MPIException {
        waitStatus();
    }

    /** Waits for the end, and describes it. */
    public final Status waitStatus() throws MPIException {
        advance(true);
        return report();
    }

    /** Whether the call has ended. */
    public final boolean test() throws MPIException {
        return testStatus() != null;
    }

    /** Describes the end, or returns null if it has not come. */
    public final @Nullable Status testStatus() throws MPIException {
        return advance(false) ? report() : null;
    }

    /** As {@link #testStatus}, but the request stays active. */
    public final @Nullable Status getStatus() throws MPIException {
        if (!advance(false)) {
            return null;
        }
        try {
            return transfer == null ? new Status() : new Status(transfer.status());
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    /** Waits for one request, and returns its index, or {@link MPI#UNDEFINED} if none is active. */
    public static int waitAny(Request[] requests) throws MPIException {
        return waitAnyStatus(requests).getIndex();
    }

    /** As {@link #waitAny}, with the index in a status. */
    public static Status waitAnyStatus(Request[] requests) throws MPIException {
        int[] ended = findEnded(requests, true);
        return ended == null
                ? new Status().at(MPI.UNDEFINED)
                : requests[ended[0]].report().at(ended[0]);
    }

    /** The index of one request that has ended, or {@link MPI#UNDEFINED}. */
    public static int testAny(Request[] requests) throws MPIException {
        Status status = testAnyStatus(requests);
        return status == null ? MPI.UNDEFINED : status.getIndex();
    }

    /** As {@link #waitAnyStatus}, but returns null instead of waiting. */
    public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
        int[] ended = findEnded(requests, false);
        return ended != null && ended.length == 0 ? null : waitAnyStatus(requests);
    }

    /** Waits for all the requests. */
    public static void waitAll(Request[] requests) throws MPIException {
        waitAllStatus(requests);
    }

    /** Waits for all the requests, and describes each. */
    public static Status[] waitAllStatus(Request[] requests) throws MPIException {
        int[] all = new int[requests.length];
        for (int index = 0; index < requests.length; index++) {
            requests[index].advance(true);
            all[index] = index;
        }
        return report(requests, all);
    }

    /** Whether all the requests have ended. Until then, all stay active. */
    public static boolean testAll(Request[] requests) throws MPIException {
        return testAllStatus(requests) != null;
    }

    /** As {@link #waitAllStatus}, but returns null instead of waiting. */
    public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
        for (Request request : requests) {
            if (!request.advance(false)) {
                return null;
            }
        }
        return waitAllStatus(requests);
    }

    /** Waits for at least one request, and returns the indices of all that have ended, or null if none is active. */
    public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
        return indices(waitSomeStatus(requests));
    }

    /** As {@link #waitSome}, with the indices in statuses. */
    public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
        int[] ended = findEnded(requests, true);
        return ended == null ? null : report(requests, ended);
    }

    /** As {@link #waitSome}, but returns an empty array instead of waiting. */
    public static int @Nullable [] testSome(Request[] requests) throws MPIException {
        return indices(testSomeStatus(requests));
    }

    /** As {@link #testSome}, with the indices in statuses. */
    public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
        int[] ended = findEnded(requests, false);
        return ended == null ? null : report(requests, ended);
    }

    /** Once the end has been reported. */
    void retire() {
        transfer = null;
        context = null;
    }

    final MPIException raise(RuntimeException problem) throws MPIException {
        return context == null ? Environment.raise(problem) : context.raise(problem);
    }

    private boolean advance(boolean waits) throws MPIException {
        try {
            return transfer == null || transfer.advance(waits);
        } catch (RuntimeException e) {
            throw raise(e);
        }
    }

    private Status report() throws MPIException {
        if (transfer == null) {
            return new Status();
        }
        try {
            return new Status(transfer.status());
        } catch (RuntimeException e) {
            throw raise(e);
        } finally {
            retire();
        }
    }

    /** Reports them all, even if one has failed. */
    private static Status[] report(Request[] requests, int[] indices) throws MPIException {
        Status[] statuses = new Status[indices.length];
        MPIException failure = null;
        for (int each = 0; each < indices.length; each++) {
            try {
                statuses[each] = requests[indices[each]].report().at(indices[each]);
            } catch (MPIException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw new MPIException(MPI.ERR_IN_STATUS, new IllegalStateException(failure.getMessage(), failure));
        }
        return statuses;
    }

    /** The indices of the active requests that have ended, or null if none is active. */
    private static int @Nullable [] findEnded(Request[] requests, boolean waits) throws MPIException {
        List<Optional<PendingCall>> transfers = new ArrayList<>();
        Request last = MPI.REQUEST_NULL;
        for (Request request : requests) {
            transfers.add(Optional.ofNullable(request.transfer));
            last = request.transfer == null ? last : request;
        }
        try {
            return PendingCall.findEnded(transfers, waits);
        } catch (RuntimeException e) {
            throw last.raise(e);
        }
    }

    private static int @Nullable [] indices(Status @Nullable [] statuses) {
        return statuses == null
                ? null
                : Arrays.stream(statuses).mapToInt(Status::getIndex).toArray();
    }
}
