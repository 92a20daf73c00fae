package mpi;

import io.muster.Span;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A message that a probe has set aside, so that no other receive can take it. */
public final class Message {
    private @Nullable Claim claim;

    /** A null message, for a probe to fill. */
    public Message() {}

    /** Whether this holds no message. */
    public boolean isNull() {
        return claim == null;
    }

    /** Whether the probe was for {@link MPI#PROC_NULL}. */
    public boolean isNoProc() {
        return claim != null && claim.call == null;
    }

    /** Waits for a matching message, and sets it aside. */
    public Status mProbe(int source, int tag, Comm comm) throws MPIException {
        return claim(comm.context(), comm.probe(source, tag));
    }

    /** As {@link #mProbe}, but returns null instead of waiting. */
    public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
        Status status = comm.iProbe(source, tag);
        return status == null ? null : claim(comm.context(), status);
    }

    /** Receives the message, after which this is null. */
    public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return receive(buf, count, type).waitStatus();
    }

    /** Starts {@link #mRecv}. */
    public Request imRecv(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        Storage.checkDirect(buf);
        return receive(buf, count, type);
    }

    /** A receive that starts now gets the very message that the probe saw. */
    private Status claim(Context on, Status probed) throws MPIException {
        try {
            Span room = Storage.scratch(probed.getElementsX(MPI.BYTE).getCount());
            int source = probed.getSource();
            claim = new Claim(
                    on,
                    source == MPI.PROC_NULL ? null : on.engine.async().receive(room, source, probed.getTag()),
                    room);
            return probed;
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    private Request receive(@Nullable Object buffer, int count, Datatype type) throws MPIException {
        Claim taken = claim;
        if (taken == null) {
            throw Environment.raise(MPI.ERR_REQUEST, "the message is null. Fill it with mProbe first.");
        }
        Request request = Messages.start(taken.on, () -> taken.into(Items.of(buffer, count, type.usable())));
        claim = null;
        return request;
    }

    private record Claim(Context on, io.muster.@Nullable Request call, Span room) {
        Transfer into(Items items) {
            io.muster.Request receive = call;
            if (receive == null) {
                return Transfer.done(Status.fromNobody());
            }
            return new Transfer(receive, true, () -> {
                items.unpack(room);
                if (room.bytes() > items.bytes()) {
                    throw new PendingError(
                            MPI.ERR_TRUNCATE,
                            "a message of " + room.bytes() + " bytes was truncated to " + items.bytes() + ".");
                }
                return new Status(receive.status());
            });
        }
    }
}
