package io.muster.mpi.internal;

import io.muster.MismatchException;
import io.muster.Request;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One run of a request: the engine's calls, if it needs any, and what remains to do after them. */
public final class PendingCall {
    /** Whether the data reaches the program's buffer only when the end is seen. */
    public final boolean unpacks;

    private final Supplier<Envelope> completion;
    private final List<Request> calls;
    private @Nullable Envelope status;
    private @Nullable PendingError error;

    public PendingCall(Request call, boolean unpacks, Supplier<Envelope> completion) {
        this(List.of(call), unpacks, completion);
    }

    public PendingCall(List<Request> calls, boolean unpacks, Supplier<Envelope> completion) {
        this.calls = calls;
        this.unpacks = unpacks;
        this.completion = completion;
    }

    /** One that has nothing to wait for. */
    public static PendingCall done(Envelope status) {
        return new PendingCall(List.of(), false, () -> status);
    }

    /**
     * The places of the transfers that have ended, of which there is at least one if it {@code waits}. Null if there
     * are none at all.
     */
    public static int @Nullable [] findEnded(List<Optional<PendingCall>> transfers, boolean waits) {
        List<PendingCall> active = transfers.stream().flatMap(Optional::stream).toList();
        active.forEach(transfer -> transfer.advance(false));
        if (active.isEmpty()) {
            return null;
        }
        while (waits && active.stream().noneMatch(PendingCall::hasEnded)) {
            awaitAnyCall(active);
        }
        return IntStream.range(0, transfers.size())
                .filter(index ->
                        transfers.get(index).filter(PendingCall::hasEnded).isPresent())
                .toArray();
    }

    /** The same calls, with a further step at their end. */
    public PendingCall then(UnaryOperator<Envelope> step) {
        return new PendingCall(calls, true, () -> step.apply(completion.get()));
    }

    /** Moves data; true once the calls have ended. */
    public boolean advance(boolean waits) {
        boolean ended = true;
        for (Request call : calls) {
            try {
                ended &= (waits ? call.await() : call).test();
            } catch (MismatchException e) {
                noteTruncation(call, e);
            }
        }
        return ended;
    }

    /** Of a transfer that has ended. */
    public Envelope status() {
        if (error != null) {
            throw error;
        }
        if (status == null) {
            status = completion.get();
        }
        return status;
    }

    public void cancel() {
        if (calls.size() == 1 && calls.get(0).cancel()) {
            status = Envelope.CANCELLED;
        }
    }

    /** As far as is known without moving data. */
    private boolean hasEnded() {
        return calls.stream().noneMatch(Request::isActive);
    }

    private static void awaitAnyCall(List<PendingCall> transfers) {
        Map<Request, PendingCall> owners = new LinkedHashMap<>();
        transfers.forEach(transfer ->
                transfer.calls.stream().filter(Request::isActive).forEach(call -> owners.put(call, transfer)));
        try {
            Request.awaitAny(owners.keySet().toArray(Request[]::new));
        } catch (MismatchException e) {
            Request ended = owners.keySet().stream()
                    .filter(call -> !call.isActive())
                    .findFirst()
                    .orElseThrow(() -> e);
            Objects.requireNonNull(owners.get(ended)).noteTruncation(ended, e);
        }
    }

    /** A message that is too long ends its receive, whereas a failure of the group leaves the request active. */
    private void noteTruncation(Request call, MismatchException mismatch) {
        if (call.isActive()) {
            throw mismatch;
        }
        error = PendingError.truncation(mismatch);
    }
}
