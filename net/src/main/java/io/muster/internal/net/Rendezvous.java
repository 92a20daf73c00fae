package io.muster.internal.net;

import io.muster.internal.net.RendezvousException.Kind;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Forms a group: rank 0 listens, the others connect to it, and then all exchange what they need to know
 * in rounds. One deadline covers it all. It runs on the calling thread.
 */
public abstract sealed class Rendezvous implements AutoCloseable permits RendezvousServer, RendezvousClient {
    /** Client to server, first: the size of the group. */
    static final byte JOIN = 1;
    /** Client to server: its part of a round. */
    static final byte PART = 2;
    /** Server to client: all parts of a round. */
    static final byte ALL_PARTS = 3;
    /** Client to server: the client's deadline has come, so say who is missing. */
    static final byte TIMED_OUT = 4;
    /** Either way: a {@link RendezvousException}. */
    static final byte FAILED = 5;

    private static final long CANCEL_CHECK_MILLIS = 50;

    final Reactor reactor = new Reactor();
    final Config config;
    final long deadline;

    /**
     * One member's settings for the rendezvous.
     *
     * @param timeout how long it may take in all
     * @param linkTimeout after how long a silent network counts as cut
     * @param cancelled polled during waits; it ends them as an interrupt does
     */
    public record Config(
            Credentials self,
            int size,
            RendezvousAddress address,
            Duration timeout,
            Duration linkTimeout,
            BooleanSupplier cancelled) {}

    Rendezvous(Config config) throws IOException {
        this.config = config;
        deadline = System.nanoTime() + config.timeout().toNanos();
    }

    /** Returns once all members have come. */
    public static Rendezvous open(Config config) throws IOException {
        Rendezvous rendezvous = config.self().rank() == 0 ? new RendezvousServer(config) : new RendezvousClient(config);
        try {
            rendezvous.awaitMembers();
            return rendezvous;
        } catch (IOException | RuntimeException e) {
            rendezvous.close();
            throw e;
        }
    }

    abstract void awaitMembers() throws IOException;

    /** One round: gives a few bytes, and gets everyone's in rank order. */
    public abstract List<byte[]> allGather(byte[] part) throws RendezvousException;

    /** Tells the others why this member will not take part in the next round. */
    public final void abandon(String reason) {
        int rank = config.self().rank();
        reportFailure(new RendezvousException(Kind.MEMBER_FAILED, rank, "rank " + rank + " could not join: " + reason));
    }

    abstract void reportFailure(RendezvousException failure);

    /** Opens a port for this member's mesh: on loopback alone, if that is where the members have met. */
    public final Listener openListener() throws IOException {
        return isLoopback() ? Listener.onLoopback() : Listener.onAllAddresses(provenAddress());
    }

    abstract boolean isLoopback();

    /** This host's address on the way to the other members, which is the likeliest to work for them too. */
    abstract Optional<InetAddress> provenAddress();

    @Override
    public final void close() {
        reactor.close();
    }

    /** Serves the sockets until the condition holds, or else returns false at the given time. */
    final boolean await(BooleanSupplier condition, long until) throws RendezvousException {
        while (!condition.getAsBoolean()) {
            if (Thread.currentThread().isInterrupted() || config.cancelled().getAsBoolean()) {
                abandon("it was interrupted or cancelled");
                throw new RendezvousException(
                        Kind.INTERRUPTED, config.self().rank(), "the join was interrupted or cancelled");
            }
            long nanos = until - System.nanoTime();
            reactor.poll(Math.min(CANCEL_CHECK_MILLIS, TimeUnit.NANOSECONDS.toMillis(nanos) + 1));
            if (nanos <= 0) return condition.getAsBoolean();
        }
        return true;
    }

    /** The given time from now, but no later than the deadline. */
    final long soon(long millis) {
        long now = System.nanoTime();
        return now + Math.min(TimeUnit.MILLISECONDS.toNanos(millis), deadline - now);
    }

    final boolean isOverdue() {
        return System.nanoTime() - deadline >= 0;
    }

    final String withinTimeout() {
        long millis = config.timeout().toMillis();
        return "within " + (millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms");
    }

    static byte[] pack(List<byte[]> parts) {
        int bytes = parts.stream().mapToInt(part -> Integer.BYTES + part.length).sum();
        ByteBuffer packed = ByteBuffer.allocate(bytes);
        parts.forEach(part -> packed.putInt(part.length).put(part));
        return packed.array();
    }

    static List<byte[]> unpack(byte[] bytes) {
        List<byte[]> parts = new ArrayList<>();
        for (ByteBuffer packed = ByteBuffer.wrap(bytes); packed.hasRemaining(); ) {
            byte[] part = new byte[packed.getInt()];
            packed.get(part);
            parts.add(part);
        }
        return parts;
    }
}
