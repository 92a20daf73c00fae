package mpi;

import static io.muster.mpi.internal.PointToPoint.Mode.BUFFERED;
import static io.muster.mpi.internal.PointToPoint.Mode.STANDARD;
import static io.muster.mpi.internal.PointToPoint.Mode.SYNCHRONOUS;

import io.muster.mpi.internal.Envelope;
import io.muster.mpi.internal.PendingError;
import io.muster.mpi.internal.PointToPoint;
import java.nio.Buffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The handle of a {@link Comm}, and its point-to-point calls. */
abstract class CommMessages {
    /** Null for a null communicator. */
    @Nullable
    Context context;

    final Context context() throws MPIException {
        Context live = context;
        if (live == null || Environment.hasStopped()) {
            throw unusable();
        }
        return live;
    }

    private static MPIException unusable() throws MPIException {
        Environment.get();
        return Environment.raise(MPI.ERR_COMM, "the communicator is null or has been freed.");
    }

    /** Sends, and returns once the buffer may be written again. That may wait for the receiver. */
    public void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        PointToPoint.send(context(), STANDARD, buf, count, type, dest, tag);
    }

    /** Starts {@link #send}. */
    public Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(STANDARD, buf, count, type, dest, tag);
    }

    /** Prepares {@link #send}, to be started any number of times. */
    public Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareSend(STANDARD, buf, count, type, dest, tag);
    }

    /** Sends, and returns once the receive has started. */
    public void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        PointToPoint.send(context(), SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Starts {@link #sSend}. */
    public Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Prepares {@link #sSend}, to be started any number of times. */
    public Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareSend(SYNCHRONOUS, buf, count, type, dest, tag);
    }

    /** Sends a copy, and returns at once; see {@link MPI#attachBuffer}. */
    public void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        PointToPoint.send(context(), BUFFERED, buf, count, type, dest, tag);
    }

    /** Starts {@link #bSend}. */
    public Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(BUFFERED, buf, count, type, dest, tag);
    }

    /** Prepares {@link #bSend}, to be started any number of times. */
    public Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareSend(BUFFERED, buf, count, type, dest, tag);
    }

    /** Sends to a receive that has started already. It works as {@link #send} does. */
    public void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        PointToPoint.send(context(), STANDARD, buf, count, type, dest, tag);
    }

    /** Starts {@link #rSend}. */
    public Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return startSend(STANDARD, buf, count, type, dest, tag);
    }

    /** Prepares {@link #rSend}, to be started any number of times. */
    public Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepareSend(STANDARD, buf, count, type, dest, tag);
    }

    /** Receives the earliest matching message, of at most so many items. */
    public Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        return new Status(PointToPoint.receive(context(), buf, count, type, source, tag));
    }

    /** Starts {@link #recv}. */
    public Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return PointToPoint.start(context(), PointToPoint.receiver(context(), buf, count, type, source, tag));
    }

    /** Prepares {@link #recv}, to be started any number of times. */
    public Prequest recvInit(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return new Prequest(context(), PointToPoint.receiver(context(), buf, count, type, source, tag));
    }

    /** Sends and receives at once, so that a ring of such calls cannot deadlock. */
    public Status sendRecv(
            @Nullable Object sendBuf,
            int sendCount,
            Datatype sendType,
            int dest,
            int sendTag,
            @Nullable Object recvBuf,
            int recvCount,
            Datatype recvType,
            int source,
            int recvTag)
            throws MPIException {
        return new Status(PointToPoint.exchange(
                context(), sendBuf, sendCount, sendType, dest, sendTag, recvBuf, recvCount, recvType, source, recvTag));
    }

    /** A {@link #sendRecv} whose incoming message replaces the outgoing one. */
    public Status sendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendTag, int source, int recvTag)
            throws MPIException {
        return sendRecv(buf, count, type, dest, sendTag, buf, count, type, source, recvTag);
    }

    /** Waits for a matching message, and describes it without receiving it. */
    public Status probe(int source, int tag) throws MPIException {
        return new Status(Objects.requireNonNull(PointToPoint.probe(context(), source, tag, true)));
    }

    /** As {@link #probe}, but returns null instead of waiting. */
    public @Nullable Status iProbe(int source, int tag) throws MPIException {
        Envelope found = PointToPoint.probe(context(), source, tag, false);
        return found == null ? null : new Status(found);
    }

    /** Writes items into an array from a position on, to be sent as {@link MPI#PACKED}; returns the next position. */
    public int pack(@Nullable Object inBuf, int inCount, Datatype type, byte[] outBuf, int position)
            throws MPIException {
        return context().guarded(() -> PointToPoint.pack(inBuf, inCount, type, outBuf, position));
    }

    /** Reads what {@link #pack} wrote, and returns the next position. */
    public int unpack(byte[] inBuf, int position, @Nullable Object outBuf, int outCount, Datatype type)
            throws MPIException {
        return context().guarded(() -> PointToPoint.unpack(inBuf, position, outBuf, outCount, type));
    }

    /** The bytes that {@link #pack} needs for so many items. */
    public int packSize(int inCount, Datatype type) throws MPIException {
        try {
            return Math.toIntExact(PendingError.checkCount(inCount) * type.map().size);
        } catch (RuntimeException e) {
            throw context().raise(e);
        }
    }

    private Request startSend(PointToPoint.Mode mode, @Nullable Buffer buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return PointToPoint.start(context(), PointToPoint.sender(context(), mode, buf, count, type, dest, tag));
    }

    private Prequest prepareSend(
            PointToPoint.Mode mode, @Nullable Buffer buf, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return new Prequest(context(), PointToPoint.sender(context(), mode, buf, count, type, dest, tag));
    }
}
