package mpi;

import io.muster.Communicator;
import io.muster.Span;
import io.muster.internal.serial.ObjectStreams;
import io.muster.mpi.internal.PendingCall;
import io.muster.mpi.internal.PointToPoint;
import java.io.IOException;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Messages of objects. What is matched and probed is a header with an int for each object, so that counts work as for
 * other types. Each int is the tag under which the serialized objects follow, on a communicator of their own.
 */
final class ObjectMessages {
    /** Past this, a send waits for earlier ones, so that a slow receiver cannot fill the sender's heap. */
    private static final long MOST_BYTES_UNDER_WAY = Runtime.getRuntime().maxMemory() / 8;

    private final Queue<CompletableFuture<Void>> underWay = new ConcurrentLinkedQueue<>();
    private final AtomicLong bytesUnderWay = new AtomicLong();
    private final Communicator channel;
    private final AtomicInteger bodies = new AtomicInteger();

    ObjectMessages(Communicator channel) {
        this.channel = channel;
    }

    /** Serializes a block as it is now, and starts its header. If that fails, the receiver is told why. */
    PendingCall send(Context on, PointToPoint.Mode mode, ObjectBlock block, int dest, int tag) {
        awaitRoom();
        Object[] values = block.read();
        int[] header = new int[values.length];
        int body = bodies.getAndIncrement() & Integer.MAX_VALUE;
        Arrays.fill(header, body);
        Supplier<PendingCall> starter = PointToPoint.sender(on, mode, header, header.length, MPI.OBJECT, dest, tag);
        if (values.length == 0) {
            return starter.get();
        }
        try {
            sendBody(ObjectStreams.write(values), dest, body);
        } catch (IOException | RuntimeException | StackOverflowError e) {
            sendBody(new byte[0], dest, body);
            starter.get().advance(false);
            throw new MPIException(new IllegalArgumentException("cannot serialize the objects: " + e, e));
        }
        return starter.get();
    }

    PendingCall receive(Context on, ObjectBlock block, int source, int tag) {
        int[] header = new int[Math.multiplyExact(block.count(), block.type().Size())];
        return PointToPoint.receiver(on, header, header.length, MPI.OBJECT, source, tag)
                .get()
                .then(message -> {
                    if (message.bytes() > 0) {
                        block.write(receiveBody(message.source(), header[0]));
                    }
                    return message;
                });
    }

    void close() {
        channel.close();
    }

    /** Also forgets the sends that have ended. */
    private synchronized void awaitRoom() {
        while (!underWay.isEmpty() && (underWay.element().isDone() || bytesUnderWay.get() > MOST_BYTES_UNDER_WAY)) {
            underWay.remove().join();
        }
    }

    /**
     * Its receive starts only when the header's end is seen, so the send does not wait for it, and a thread moves it
     * on.
     */
    private void sendBody(byte[] bytes, int dest, int body) {
        io.muster.Request send = channel.async().send(Span.of(bytes), dest, body);
        if (!send.test()) {
            bytesUnderWay.addAndGet(bytes.length);
            CompletableFuture<Void> sent =
                    send.toCompletableFuture().whenComplete((none, failure) -> bytesUnderWay.addAndGet(-bytes.length));
            underWay.add(sent);
        }
    }

    private Object[] receiveBody(int source, int body) {
        byte[] bytes = new byte[(int) channel.probe(source, body).bytes()];
        channel.receive(Span.of(bytes), source, body);
        if (bytes.length == 0) {
            throw new MPIException("rank " + source + " could not serialize its objects. Its own error says why.");
        }
        try {
            return ObjectBlock.SERIALIZER.deserialize(bytes);
        } catch (IOException e) {
            throw new MPIException(e);
        }
    }
}
