package mpi;

import io.muster.MismatchException;
import io.muster.MusterException;
import io.muster.Nonblocking;
import io.muster.Span;
import io.muster.Type;
import java.nio.Buffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends, receives and probes. Messages travel as bytes. */
final class Messages {
    private Messages() {}

    /** A ready send is a standard one. */
    enum Mode {
        STANDARD,
        SYNCHRONOUS,
        BUFFERED
    }

    static void send(Context on, Mode mode, @Nullable Object buffer, int count, Datatype type, int dest, int tag)
            throws MPIException {
        try {
            TypeMap map = checkSend(on, count, type, dest, tag);
            if (dest == MPI.PROC_NULL) {
                return;
            }
            switch (mode) {
                case STANDARD -> on.engine.send(data(buffer, count, map), dest, tag);
                case SYNCHRONOUS -> on.engine.sendSynchronous(data(buffer, count, map), dest, tag);
                case BUFFERED ->
                    Environment.get().bufferedSends.send(on.engine, Items.of(buffer, count, map), dest, tag);
            }
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    static Status receive(Context on, @Nullable Object buffer, int count, Datatype type, int source, int tag)
            throws MPIException {
        try {
            TypeMap map = checkReceive(on, count, type, source, tag);
            if (source == MPI.PROC_NULL) {
                return Status.fromNobody();
            }
            Span room = room(buffer, count, map);
            return deliver(on.engine.receive(room, source, tag), room, buffer, count, map);
        } catch (RuntimeException e) {
            throw raiseForReceive(on, e);
        }
    }

    static Status exchange(
            Context on,
            @Nullable Object send,
            int sendCount,
            Datatype sendType,
            int dest,
            int sendTag,
            @Nullable Object recv,
            int recvCount,
            Datatype recvType,
            int source,
            int recvTag)
            throws MPIException {
        try {
            TypeMap sendMap = checkSend(on, sendCount, sendType, dest, sendTag);
            TypeMap recvMap = checkReceive(on, recvCount, recvType, source, recvTag);
            if (dest == MPI.PROC_NULL || source == MPI.PROC_NULL) {
                send(on, Mode.STANDARD, send, sendCount, sendType, dest, sendTag);
                return receive(on, recv, recvCount, recvType, source, recvTag);
            }
            Span data = Operands.input(send, sendCount, sendMap, Type.BYTE, recv);
            Span room = room(recv, recvCount, recvMap);
            return deliver(
                    on.engine.sendrecv(data, dest, sendTag, room, source, recvTag), room, recv, recvCount, recvMap);
        } catch (RuntimeException e) {
            throw raiseForReceive(on, e);
        }
    }

    /** Checks a send, and returns what starts it. */
    static Supplier<Transfer> sender(
            Context on, Mode mode, @Nullable Buffer buffer, int count, Datatype type, int dest, int tag)
            throws MPIException {
        Storage.checkDirect(buffer);
        BufferedSends buffered = Environment.get().bufferedSends;
        try {
            TypeMap map = checkSend(on, count, type, dest, tag);
            if (dest == MPI.PROC_NULL) {
                return () -> Transfer.done(Status.fromNobody());
            }
            Nonblocking async = on.engine.async();
            return switch (mode) {
                case STANDARD ->
                    () -> new Transfer(async.send(data(buffer, count, map), dest, tag), false, Status::new);
                case SYNCHRONOUS ->
                    () -> new Transfer(async.sendSynchronous(data(buffer, count, map), dest, tag), false, Status::new);
                case BUFFERED ->
                    () -> {
                        buffered.send(on.engine, Items.of(buffer, count, map), dest, tag);
                        return Transfer.done(new Status());
                    };
            };
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    /** Checks a receive, and returns what starts it. */
    static Supplier<Transfer> receiver(
            Context on, @Nullable Buffer buffer, int count, Datatype type, int source, int tag) throws MPIException {
        Storage.checkDirect(buffer);
        try {
            TypeMap map = checkReceive(on, count, type, source, tag);
            if (source == MPI.PROC_NULL) {
                return () -> Transfer.done(Status.fromNobody());
            }
            Span room = room(buffer, count, map);
            return () -> {
                io.muster.Request call = on.engine.async().receive(room, source, tag);
                return new Transfer(call, !map.dense, () -> deliver(call.status(), room, buffer, count, map));
            };
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    static Request start(Context on, Supplier<Transfer> starter) throws MPIException {
        try {
            return new Request(on, starter.get());
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    /** Null only if it must not wait. */
    static @Nullable Status probe(Context on, int source, int tag, boolean waits) throws MPIException {
        try {
            checkReceive(on, 0, MPI.BYTE, source, tag);
            if (source == MPI.PROC_NULL) {
                return Status.fromNobody();
            }
            return waits
                    ? new Status(on.engine.probe(source, tag))
                    : on.engine.tryProbe(source, tag).map(Status::new).orElse(null);
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    static PendingError truncation(MismatchException mismatch) {
        return new PendingError(MPI.ERR_TRUNCATE, "the message was truncated: " + mismatch.getMessage());
    }

    private static Span data(@Nullable Object buffer, int count, TypeMap map) {
        return Operands.input(buffer, count, map, Type.BYTE, null);
    }

    /** The count may overstate the buffer, as long as the message does not. */
    private static Span room(@Nullable Object buffer, int count, TypeMap map) {
        if (!map.dense) {
            return Storage.scratch(count * map.size);
        }
        Storage storage = Storage.of(buffer);
        return storage.front(Math.min(count * map.size, storage.bytes.bytes()), Type.BYTE);
    }

    private static Status deliver(
            io.muster.Status message, Span room, @Nullable Object buffer, int count, TypeMap map) {
        if (!map.dense) {
            Items.of(buffer, count, map).unpack(room.slice(0, message.bytes()));
        }
        return new Status(message);
    }

    /** A mismatch after which the group still works was a message too long for its receive. */
    private static MPIException raiseForReceive(Context on, RuntimeException problem) {
        if (!(problem instanceof MismatchException mismatch)) {
            return on.raise(problem);
        }
        try {
            on.engine.tryProbe(MPI.ANY_SOURCE, MPI.ANY_TAG);
        } catch (MusterException groupHasFailed) {
            return on.raise(problem);
        }
        return on.raise(truncation(mismatch));
    }

    private static TypeMap checkSend(Context on, int count, Datatype type, int dest, int tag) {
        PendingError.checkCount(count);
        if (tag < 0) {
            throw new PendingError(MPI.ERR_TAG, "the tag is " + tag + ", but tags are 0 or more.");
        }
        if (dest != MPI.PROC_NULL && (dest < 0 || dest >= on.size)) {
            throw on.badRank(MPI.ERR_RANK, "peer", dest);
        }
        return type.usable();
    }

    private static TypeMap checkReceive(Context on, int count, Datatype type, int source, int tag) {
        return checkSend(on, count, type, source == MPI.ANY_SOURCE ? 0 : source, tag == MPI.ANY_TAG ? 0 : tag);
    }
}
