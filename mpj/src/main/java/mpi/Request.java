package mpi;

import io.muster.mpi.internal.Envelope;
import io.muster.mpi.internal.PendingCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A send or receive that has started. Arrays of requests may hold nulls. */
public class Request {
    /** Null once its end has been reported. */
    @Nullable
    PendingCall transfer;

    Datatype receivedType = MPI.BYTE;

    Request(@Nullable PendingCall transfer) {
        this.transfer = transfer;
    }

    /** Waits for the end. */
    public Status Wait() {
        advance(true);
        return report(0);
    }

    /** The status if it has ended, and else null. */
    public @Nullable Status Test() {
        return advance(false) ? report(0) : null;
    }

    /** Whether it is inactive. */
    public boolean Is_null() {
        return transfer == null;
    }

    /** Withdraws a receive that no message has matched. It must still be waited for. */
    public void Cancel() {
        PendingCall active = transfer;
        try {
            if (active != null) active.cancel();
        } catch (RuntimeException e) {
            throw MPIException.of(e);
        }
    }

    /** Lets go of a send, which still ends. */
    public void Free() {
        transfer = null;
    }

    /** Waits for one to end. If none is active, the status has the index {@link MPI#UNDEFINED}. */
    public static Status Waitany(Request[] requests) {
        return Objects.requireNonNull(any(requests, true));
    }

    /** As {@link #Waitany}, but returns null instead of waiting. */
    public static @Nullable Status Testany(Request[] requests) {
        return any(requests, false);
    }

    /** Waits for all. */
    public static Status[] Waitall(Request[] requests) {
        Arrays.stream(requests).forEach(request -> orNull(request).advance(true));
        return report(requests, IntStream.range(0, requests.length).toArray());
    }

    /** As {@link #Waitall}, but returns null instead of waiting. */
    public static Status @Nullable [] Testall(Request[] requests) {
        return Arrays.stream(requests).allMatch(request -> orNull(request).advance(false)) ? Waitall(requests) : null;
    }

    /** Waits for one to end, and returns the statuses of all that have; none if none is active. */
    public static Status[] Waitsome(Request[] requests) {
        return report(requests, Objects.requireNonNullElse(findEnded(requests, true), new int[0]));
    }

    /** As {@link #Waitsome}, without waiting. */
    public static Status[] Testsome(Request[] requests) {
        return report(requests, Objects.requireNonNullElse(findEnded(requests, false), new int[0]));
    }

    private static @Nullable Status any(Request[] requests, boolean waits) {
        int[] ended = findEnded(requests, waits);
        if (ended == null) {
            return MPI.REQUEST_NULL.report(MPI.UNDEFINED);
        }
        return ended.length == 0 ? null : requests[ended[0]].report(ended[0]);
    }

    private static int @Nullable [] findEnded(Request[] requests, boolean waits) {
        List<Optional<PendingCall>> transfers = new ArrayList<>();
        Arrays.stream(requests).forEach(request -> transfers.add(Optional.ofNullable(orNull(request).transfer)));
        try {
            return PendingCall.findEnded(transfers, waits);
        } catch (RuntimeException e) {
            throw MPIException.of(e);
        }
    }

    private static Status[] report(Request[] requests, int[] indices) {
        return Arrays.stream(indices)
                .mapToObj(index -> orNull(requests[index]).report(index))
                .toArray(Status[]::new);
    }

    private static Request orNull(@Nullable Request request) {
        return request == null ? MPI.REQUEST_NULL : request;
    }

    private boolean advance(boolean waits) {
        PendingCall active = transfer;
        return active == null || MPIException.guarded(() -> active.advance(waits));
    }

    private Status report(int index) {
        PendingCall ended = transfer;
        transfer = null;
        Status status = new Status(ended == null ? Envelope.EMPTY : MPIException.guarded(ended::status));
        status.index = index;
        return status.counted(receivedType);
    }
}
