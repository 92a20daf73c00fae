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
 * The meeting at which a group forms: rank 0 listens, the others call it, and then all exchange what they need to know
 * in rounds. One deadline covers it all. It runs on the calling thread.
 */
public abstract sealed class Rendezvous implements AutoCloseable permits RendezvousHost, RendezvousGuest {
    /** Guest to host, first: the size of the group. */
    static final byte ENTER = 1;
    /** Guest to host: its part of a round. */
    static final byte PART = 2;
    /** Host to guest: all parts of a round. */
    static final byte ALL_PARTS = 3;
    /** Guest to host: the guest's deadline has come, so say who is missing. */
    static final byte OUT_OF_TIME = 4;
    /** Either way: a {@link RendezvousException}. */
    static final byte FAILED = 5;

    private static final long CANCEL_CHECK_MILLIS = 50;

    final Reactor reactor = new Reactor();
    final Terms terms;
    final long deadline;

    /**
     * What a member brings to the meeting.
     *
     * @param timeout how long it may take in all
     * @param linkTimeout after how long a silent network counts as cut
     * @param cancelled polled during waits; it ends them as an interrupt does
     */
    public record Terms(
            Credentials self,
            int size,
            RendezvousAddress address,
            Duration timeout,
            Duration linkTimeout,
            BooleanSupplier cancelled) {}

    Rendezvous(Terms terms) throws IOException {
        this.terms = terms;
        deadline = System.nanoTime() + terms.timeout().toNanos();
    }

    /** Returns once all members have come. */
    public static Rendezvous meet(Terms terms) throws IOException {
        Rendezvous meeting = terms.self().rank() == 0 ? new RendezvousHost(terms) : new RendezvousGuest(terms);
        try {
            meeting.assemble();
            return meeting;
        } catch (IOException | RuntimeException e) {
            meeting.close();
            throw e;
        }
    }

    abstract void assemble() throws IOException;

    /** One round: gives a few bytes, and gets everyone's in rank order. */
    public abstract List<byte[]> allGather(byte[] part) throws RendezvousException;

    /** Tells the others why this member will not take part in the next round. */
    public final void abandon(String reason) {
        int rank = terms.self().rank();
        tellOthers(new RendezvousException(Kind.MEMBER_FAILED, rank, "rank " + rank + " could not join: " + reason));
    }

    abstract void tellOthers(RendezvousException failure);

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
            if (Thread.currentThread().isInterrupted() || terms.cancelled().getAsBoolean()) {
                abandon("it was interrupted or cancelled");
                throw new RendezvousException(
                        Kind.INTERRUPTED, terms.self().rank(), "the join was interrupted or cancelled");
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
        long millis = terms.timeout().toMillis();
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
