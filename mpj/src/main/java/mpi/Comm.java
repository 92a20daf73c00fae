package mpi;

import io.muster.mpi.internal.Envelope;
import io.muster.mpi.internal.PendingCall;
import io.muster.mpi.internal.PendingError;
import io.muster.mpi.internal.PointToPoint;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A group of ranks that send each other messages. An offset is an index into its array. */
public class Comm implements Cloneable {
    /** Null for a null communicator. */
    @Nullable
    Context context;

    // Programs ask for these after Free and Finalize too.
    private int rank = MPI.UNDEFINED;
    private int size;

    Comm(@Nullable Context context) {
        if (context != null) {
            open(context);
        }
    }

    final void open(Context live) {
        context = live;
        rank = live.rank;
        size = live.size;
    }

    /** The number of ranks. */
    public int Size() {
        return size > 0 ? size : context().size;
    }

    /** This process's number, from 0; {@link MPI#UNDEFINED} in a communicator that has left it out. */
    public int Rank() {
        return size > 0 || MPI.Initialized() ? rank : context().rank;
    }

    /** The ranks, as a group. */
    public Group Group() {
        return new Group(context().members);
    }

    /** {@link MPI#IDENT} for one communicator, {@link MPI#CONGRUENT} for equal groups, else as the groups compare. */
    public static int Compare(Comm comm1, Comm comm2) {
        int groups = Group.Compare(comm1.Group(), comm2.Group());
        return groups == MPI.IDENT && comm1.context != comm2.context ? MPI.CONGRUENT : groups;
    }

    /** A collective that makes a communicator of the same ranks, whose calls never mix with these. */
    @Override
    public Object clone() {
        return new Intracomm(duplicate());
    }

    /** Frees a communicator. A predefined or null one stays as it is. */
    public void Free() {
        if (context != null && this != MPI.COMM_WORLD && this != MPI.COMM_SELF) {
            context.close();
            context = null;
        }
    }

    /** Whether it has been freed, or has left this rank out. */
    public boolean Is_null() {
        return context == null;
    }

    /** False: there are no intercommunicators. */
    public boolean Test_inter() {
        return false;
    }

    /** {@link MPI#CART}, {@link MPI#GRAPH}, or {@link MPI#UNDEFINED} for no topology. */
    public int Topo_test() {
        return MPI.UNDEFINED;
    }

    /** Ends the whole job, with this exit status, or with 1 if that would read as 0. */
    public void Abort(int errorCode) {
        MPI.process().abort(errorCode);
    }

    /** The Integer under {@link MPI#TAG_UB}, {@link MPI#HOST} or {@link MPI#IO}. */
    public Object Attr_get(int keyval) {
        return switch (keyval) {
            case MPI.TAG_UB -> Integer.MAX_VALUE;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            default ->
                throw new MPIException("there is no attribute " + keyval + ". Give MPI.TAG_UB, MPI.HOST or MPI.IO.");
        };
    }

    /** Sends, and returns once the array may be written again. That may wait for the receiver. */
    public void Send(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        send(PointToPoint.Mode.STANDARD, buf, offset, count, type, dest, tag);
    }

    /** Starts {@link #Send}. */
    public Request Isend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return PointToPoint.start(context(), sender(PointToPoint.Mode.STANDARD, buf, offset, count, type, dest, tag));
    }

    /** Prepares {@link #Send}, to be started any number of times. */
    public Prequest Send_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return new Prequest(sender(PointToPoint.Mode.STANDARD, buf, offset, count, type, dest, tag));
    }

    /** Sends, and returns once the receive has started. */
    public void Ssend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        send(PointToPoint.Mode.SYNCHRONOUS, buf, offset, count, type, dest, tag);
    }

    /** Starts {@link #Ssend}. */
    public Request Issend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return PointToPoint.start(
                context(), sender(PointToPoint.Mode.SYNCHRONOUS, buf, offset, count, type, dest, tag));
    }

    /** Prepares {@link #Ssend}, to be started any number of times. */
    public Prequest Ssend_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return new Prequest(sender(PointToPoint.Mode.SYNCHRONOUS, buf, offset, count, type, dest, tag));
    }

    /** Sends a copy, and returns at once; see {@link MPI#Buffer_attach(ByteBuffer)}. */
    public void Bsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        send(PointToPoint.Mode.BUFFERED, buf, offset, count, type, dest, tag);
    }

    /** Starts {@link #Bsend}. */
    public Request Ibsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return PointToPoint.start(context(), sender(PointToPoint.Mode.BUFFERED, buf, offset, count, type, dest, tag));
    }

    /** Prepares {@link #Bsend}, to be started any number of times. */
    public Prequest Bsend_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return new Prequest(sender(PointToPoint.Mode.BUFFERED, buf, offset, count, type, dest, tag));
    }

    /** Sends to a receive that has started already. It works as {@link #Send} does. */
    public void Rsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        send(PointToPoint.Mode.STANDARD, buf, offset, count, type, dest, tag);
    }

    /** Starts {@link #Rsend}. */
    public Request Irsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return PointToPoint.start(context(), sender(PointToPoint.Mode.STANDARD, buf, offset, count, type, dest, tag));
    }

    /** Prepares {@link #Rsend}, to be started any number of times. */
    public Prequest Rsend_init(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        return new Prequest(sender(PointToPoint.Mode.STANDARD, buf, offset, count, type, dest, tag));
    }

    /** Receives the earliest matching message, of at most so many items. */
    public Status Recv(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        return type.holdsObjects()
                ? Irecv(buf, offset, count, type, source, tag).Wait()
                : new Status(PointToPoint.receive(
                                context(), type.at(buf, offset), count, type, MPI.peer(source), MPI.tag(tag)))
                        .counted(type);
    }

    /** Starts {@link #Recv}. */
    public Request Irecv(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        Request request = PointToPoint.start(context(), receiver(buf, offset, count, type, source, tag));
        request.receivedType = type;
        return request;
    }

    /** Prepares {@link #Recv}, to be started any number of times. */
    public Prequest Recv_init(@Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        Prequest request = new Prequest(receiver(buf, offset, count, type, source, tag));
        request.receivedType = type;
        return request;
    }

    /** Sends and receives at once, so that a ring of such calls cannot deadlock. */
    public Status Sendrecv(
            @Nullable Object sendBuf,
            int sendOffset,
            int sendCount,
            Datatype sendType,
            int dest,
            int sendTag,
            @Nullable Object recvBuf,
            int recvOffset,
            int recvCount,
            Datatype recvType,
            int source,
            int recvTag) {
        if (sendType.holdsObjects() || recvType.holdsObjects()) {
            Request send = Isend(sendBuf, sendOffset, sendCount, sendType, dest, sendTag);
            Status status = Recv(recvBuf, recvOffset, recvCount, recvType, source, recvTag);
            send.Wait();
            return status;
        }
        return new Status(PointToPoint.exchange(
                        context(),
                        sendType.at(sendBuf, sendOffset),
                        sendCount,
                        sendType,
                        MPI.peer(dest),
                        sendTag,
                        recvType.at(recvBuf, recvOffset),
                        recvCount,
                        recvType,
                        MPI.peer(source),
                        MPI.tag(recvTag)))
                .counted(recvType);
    }

    /** A {@link #Sendrecv} whose incoming message replaces the outgoing one. */
    public Status Sendrecv_replace(
            @Nullable Object buf,
            int offset,
            int count,
            Datatype type,
            int dest,
            int sendTag,
            int source,
            int recvTag) {
        return Sendrecv(buf, offset, count, type, dest, sendTag, buf, offset, count, type, source, recvTag);
    }

    /** Waits for a matching message, and describes it without receiving it. */
    public Status Probe(int source, int tag) {
        return new Status(Objects.requireNonNull(PointToPoint.probe(context(), MPI.peer(source), MPI.tag(tag), true)));
    }

    /** As {@link #Probe}, but returns null instead of waiting. */
    public @Nullable Status Iprobe(int source, int tag) {
        Envelope found = PointToPoint.probe(context(), MPI.peer(source), MPI.tag(tag), false);
        return found == null ? null : new Status(found);
    }

    /** Writes items into an array from a position on, to be sent as {@link MPI#PACKED}; returns the next position. */
    public int Pack(@Nullable Object buf, int offset, int count, Datatype type, byte[] outBuf, int position) {
        return MPIException.guarded(
                () -> PointToPoint.pack(packable(type).at(buf, offset), count, type, outBuf, position));
    }

    /** Reads what {@link #Pack} wrote, and returns the next position. */
    public int Unpack(byte[] inBuf, int position, @Nullable Object buf, int offset, int count, Datatype type) {
        return MPIException.guarded(
                () -> PointToPoint.unpack(inBuf, position, packable(type).at(buf, offset), count, type));
    }

    /** The bytes that {@link #Pack} needs for so many items. */
    public int Pack_size(int count, Datatype type) {
        return MPIException.guarded(() ->
                Math.toIntExact(PendingError.checkCount(count) * packable(type).map().size));
    }

    final Context context() {
        Context live = context;
        if (live == null) {
            MPI.process();
            throw new MPIException("the communicator has been freed, or has left this rank out.");
        }
        return live;
    }

    final Context duplicate() {
        return context().subset(context().allRanks());
    }

    private static Datatype packable(Datatype type) {
        if (type.holdsObjects()) {
            throw new MPIException("objects have no fixed size, and cannot be packed. Send them as MPI.OBJECT.");
        }
        return type;
    }

    private void send(
            PointToPoint.Mode mode, @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        if (type.holdsObjects()) {
            PointToPoint.start(context(), sender(mode, buf, offset, count, type, dest, tag))
                    .Wait();
        } else {
            PointToPoint.send(context(), mode, type.at(buf, offset), count, type, MPI.peer(dest), tag);
        }
    }

    private Supplier<PendingCall> sender(
            PointToPoint.Mode mode, @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        Context on = context();
        return type.holdsObjects()
                ? () -> on.objects.send(on, mode, new ObjectBlock(buf, offset, count, type), MPI.peer(dest), tag)
                : PointToPoint.sender(on, mode, type.at(buf, offset), count, type, MPI.peer(dest), tag);
    }

    private Supplier<PendingCall> receiver(
            @Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        Context on = context();
        return type.holdsObjects()
                ? () -> on.objects.receive(
                        on, new ObjectBlock(buf, offset, count, type), MPI.peer(source), MPI.tag(tag))
                : PointToPoint.receiver(on, type.at(buf, offset), count, type, MPI.peer(source), MPI.tag(tag));
    }
}
