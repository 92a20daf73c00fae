package mpi;

import io.muster.Span;
import io.muster.internal.layer.Claim;
import io.muster.mpi.internal.Envelope;
import io.muster.mpi.internal.Items;
import io.muster.mpi.internal.PendingCall;
import io.muster.mpi.internal.PointToPoint;
import java.nio.Buffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message that a probe has set aside, so that no other receive can take it. */
public final class Message {
    private @Nullable Claim<?, ?> claim;
    private @Nullable Context context;

    /** A null message, for a probe to fill. */
    public Message() {}

    /** Whether this holds no message. */
    public boolean isNull() {
        return claim == null;
    }

    /** Whether the probe was for {@link MPI#PROC_NULL}. */
    public boolean isNoProc() {
        return claim != null && claim.source() == MPI.PROC_NULL;
    }

    /** Waits for a matching message, and sets it aside. */
    public Status mProbe(int source, int tag, Comm comm) throws MPIException {
        return Objects.requireNonNull(claim(comm.context(), source, tag, true));
    }

    /** As {@link #mProbe}, but returns null instead of waiting. */
    public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
        return claim(comm.context(), source, tag, false);
    }

    /** Receives the message, after which this is null. */
    public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return receive(buf, count, type).waitStatus();
    }

    /** Starts {@link #mRecv}. */
    public Request imRecv(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        Context.checkDirect(buf);
        return receive(buf, count, type);
    }

    private @Nullable Status claim(Context on, int source, int tag, boolean waits) throws MPIException {
        Claim<?, ?> found = PointToPoint.claim(on, source, tag, waits);
        if (found == null) {
            return null;
        }
        claim = found;
        context = on;
        return new Status(envelopeOf(found));
    }

    private Request receive(@Nullable Object buffer, int count, Datatype type) throws MPIException {
        Claim<?, ?> taken = claim;
        if (taken == null || context == null) {
            throw Environment.raise(MPI.ERR_REQUEST, "the message is null. Fill it with mProbe first.");
        }
        Request request = PointToPoint.start(context, () -> {
            Items items = Items.of(buffer, count, type.committedMap());
            return new PendingCall((io.muster.Request) taken.request(), true, () -> {
                items.deliver((Span) taken.data());
                return envelopeOf(taken);
            });
        });
        claim = null;
        return request;
    }

    private static Envelope envelopeOf(Claim<?, ?> message) {
        return new Envelope(message.source(), message.tag(), ((Span) message.data()).bytes(), false);
    }
}
