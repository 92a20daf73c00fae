package io.muster.mpi.internal;

import io.muster.Communicator;
import io.muster.MismatchException;
import io.muster.MusterException;
import io.muster.Nonblocking;
import io.muster.Request;
import io.muster.Span;
import io.muster.Status;
import io.muster.Type;
import io.muster.internal.layer.Claim;
import io.muster.internal.layer.Layers;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends, receives and probes. Messages travel as bytes. */
public final class PointToPoint {
    private PointToPoint() {}

    /** A ready send is a standard one. */
    public enum Mode {
        STANDARD,
        SYNCHRONOUS,
        BUFFERED
    }

    public static <R, X extends Exception> void send(
            CommContext<R, X> on, Mode mode, @Nullable Object buffer, int count, TypeHandle type, int dest, int tag)
            throws X {
        try {
            TypeMap map = checkSend(on, count, type, dest, tag);
            if (dest == Communicator.NO_RANK) {
                return;
            }
            switch (mode) {
                case STANDARD -> on.engine.send(data(buffer, count, map), dest, tag);
                case SYNCHRONOUS -> on.engine.sendSynchronous(data(buffer, count, map), dest, tag);
                case BUFFERED -> on.process.bufferedSends.send(on.engine, Items.of(buffer, count, map), dest, tag);
            }
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    public static <R, X extends Exception> Envelope receive(
            CommContext<R, X> on, @Nullable Object buffer, int count, TypeHandle type, int source, int tag) throws X {
        try {
            TypeMap map = checkReceive(on, count, type, source, tag);
            if (source == Communicator.NO_RANK) {
                return Envelope.OF_NO_RANK;
            }
            Span room = room(buffer, count, map);
            return deliver(on.engine.receive(room, source, tag), room, buffer, count, map);
        } catch (RuntimeException e) {
            throw raiseForReceive(on, e);
        }
    }

    public static <R, X extends Exception> Envelope exchange(
            CommContext<R, X> on,
            @Nullable Object send,
            int sendCount,
            TypeHandle sendType,
            int dest,
            int sendTag,
            @Nullable Object recv,
            int recvCount,
            TypeHandle recvType,
            int source,
            int recvTag)
            throws X {
        try {
            TypeMap sendMap = checkSend(on, sendCount, sendType, dest, sendTag);
            TypeMap recvMap = checkReceive(on, recvCount, recvType, source, recvTag);
            if (dest == Communicator.NO_RANK || source == Communicator.NO_RANK) {
                send(on, Mode.STANDARD, send, sendCount, sendType, dest, sendTag);
                return receive(on, recv, recvCount, recvType, source, recvTag);
            }
            Span data = CallOperands.input(send, sendCount, sendMap, Type.BYTE, recv);
            Span room = room(recv, recvCount, recvMap);
            return deliver(
                    on.engine.sendrecv(data, dest, sendTag, room, source, recvTag), room, recv, recvCount, recvMap);
        } catch (RuntimeException e) {
            throw raiseForReceive(on, e);
        }
    }

    /** Checks a send, and returns what starts it. */
    public static <R, X extends Exception> Supplier<PendingCall> sender(
            CommContext<R, X> on, Mode mode, @Nullable Object buffer, int count, TypeHandle type, int dest, int tag)
            throws X {
        on.checkOutlastsCall(buffer, null);
        try {
            TypeMap map = checkSend(on, count, type, dest, tag);
            if (dest == Communicator.NO_RANK) {
                return () -> PendingCall.done(Envelope.OF_NO_RANK);
            }
            Supplier<Span> data = on.copiesStartedSends()
                    ? () -> Items.of(buffer, count, map).packed()
                    : () -> data(buffer, count, map);
            Nonblocking async = on.engine.async();
            return switch (mode) {
                case STANDARD -> () -> new PendingCall(async.send(data.get(), dest, tag), false, () -> Envelope.EMPTY);
                case SYNCHRONOUS ->
                    () -> new PendingCall(async.sendSynchronous(data.get(), dest, tag), false, () -> Envelope.EMPTY);
                case BUFFERED ->
                    () -> {
                        on.process.bufferedSends.send(on.engine, Items.of(buffer, count, map), dest, tag);
                        return PendingCall.done(Envelope.EMPTY);
                    };
            };
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    /** Checks a receive, and returns what starts it. */
    public static <R, X extends Exception> Supplier<PendingCall> receiver(
            CommContext<R, X> on, @Nullable Object buffer, int count, TypeHandle type, int source, int tag) throws X {
        on.checkOutlastsCall(buffer, null);
        try {
            TypeMap map = checkReceive(on, count, type, source, tag);
            if (source == Communicator.NO_RANK) {
                return () -> PendingCall.done(Envelope.OF_NO_RANK);
            }
            Span room = room(buffer, count, map);
            return () -> {
                Request call = on.engine.async().receive(room, source, tag);
                return new PendingCall(call, !map.dense, () -> deliver(call.status(), room, buffer, count, map));
            };
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    public static <R, X extends Exception> R start(CommContext<R, X> on, Supplier<PendingCall> starter) throws X {
        try {
            return on.requestOf(starter.get());
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    /** Null only if it must not wait. */
    public static <R, X extends Exception> @Nullable Envelope probe(
            CommContext<R, X> on, int source, int tag, boolean waits) throws X {
        try {
            checkEnvelope(on, source, tag);
            if (source == Communicator.NO_RANK) {
                return Envelope.OF_NO_RANK;
            }
            return waits
                    ? Envelope.of(on.engine.probe(source, tag))
                    : on.engine.tryProbe(source, tag).map(Envelope::of).orElse(null);
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    /** A matched probe. Null only if it must not wait. */
    public static <X extends Exception> @Nullable Claim<?, ?> claim(
            CommContext<?, X> on, int source, int tag, boolean waits) throws X {
        try {
            checkEnvelope(on, source, tag);
            return Layers.of(on.engine).claim(source, tag, waits);
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    private static Span data(@Nullable Object buffer, int count, TypeMap map) {
        return CallOperands.input(buffer, count, map, Type.BYTE, null);
    }

    /** The count may overstate the buffer, as long as the message does not. */
    private static Span room(@Nullable Object buffer, int count, TypeMap map) {
        if (!map.dense) {
            return ProgramBuffer.scratch(count * map.size);
        }
        ProgramBuffer storage = ProgramBuffer.of(buffer);
        return storage.front(Math.min(count * map.size, storage.bytes.bytes()), Type.BYTE);
    }

    private static Envelope deliver(Status message, Span room, @Nullable Object buffer, int count, TypeMap map) {
        if (!map.dense) {
            Items.of(buffer, count, map).unpack(room.slice(0, message.bytes()));
        }
        return Envelope.of(message);
    }

    /** A mismatch after which the group still works was a message too long for its receive. */
    private static <X extends Exception> X raiseForReceive(CommContext<?, X> on, RuntimeException problem) {
        if (!(problem instanceof MismatchException mismatch)) {
            return on.raise(problem);
        }
        try {
            on.engine.tryProbe(Communicator.ANY_SOURCE, Communicator.ANY_TAG);
        } catch (MusterException groupHasFailed) {
            return on.raise(problem);
        }
        return on.raise(PendingError.truncation(mismatch));
    }

    private static TypeMap checkSend(CommContext<?, ?> on, int count, TypeHandle type, int dest, int tag) {
        PendingError.checkCount(count);
        checkPeerAndTag(on, dest, tag);
        return type.usable();
    }

    private static TypeMap checkReceive(CommContext<?, ?> on, int count, TypeHandle type, int source, int tag) {
        PendingError.checkCount(count);
        checkEnvelope(on, source, tag);
        return type.usable();
    }

    private static void checkEnvelope(CommContext<?, ?> on, int source, int tag) {
        checkPeerAndTag(on, source == Communicator.ANY_SOURCE ? 0 : source, tag == Communicator.ANY_TAG ? 0 : tag);
    }

    private static void checkPeerAndTag(CommContext<?, ?> on, int peer, int tag) {
        if (tag < 0) {
            throw new PendingError(PendingError.ERR_TAG, "the tag is " + tag + ", but tags are 0 or more.");
        }
        if (peer != Communicator.NO_RANK && (peer < 0 || peer >= on.size)) {
            throw on.badRank(PendingError.ERR_RANK, "peer", peer);
        }
    }

    /** Writes items into an array from a position on, and returns the next position. */
    public static int pack(@Nullable Object buffer, int count, TypeHandle type, byte[] packed, int position) {
        Items items = Items.of(buffer, count, type.usable()).checked();
        items.pack(packedPart(packed, position, items));
        return position + (int) items.bytes();
    }

    public static int unpack(byte[] packed, int position, @Nullable Object buffer, int count, TypeHandle type) {
        Items items = Items.of(buffer, count, type.usable()).checked();
        items.unpack(packedPart(packed, position, items));
        return position + (int) items.bytes();
    }

    private static Span packedPart(byte[] array, int position, Items items) {
        if (position + items.bytes() > array.length) {
            throw new PendingError(
                    PendingError.ERR_TRUNCATE,
                    items.bytes() + " bytes from position " + position + " do not fit an array of " + array.length
                            + ".");
        }
        return Span.of(array).slice(position, items.bytes());
    }
}
