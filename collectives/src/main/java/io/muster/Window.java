package io.muster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.internal.comm.CommState;
import io.muster.internal.health.Purpose;
import io.muster.internal.progress.Storage;
import io.muster.spi.Collective;
import java.util.Arrays;

/**
 * Memory that all ranks of a communicator on one node read and write, like an MPI shared-memory window. It starts
 * zeroed, and stays valid until it is closed, even if other ranks die.
 *
 * <p>Ranks share it as threads share an array. What any rank wrote before a barrier is visible to all after it. What a
 * rank wrote before a send is visible to the receiver after the receive. Without either, use the {@linkplain
 * Span#getAndAddLong atomic accessors}.
 */
public final class Window implements AutoCloseable {
    /** It lies in this rank's shared heap. */
    private static final int OWNER = 0;

    private final Blocks parts;
    private final CollectiveClose closing;
    private final Runnable release;

    private Window(Blocks parts, CollectiveClose closing, Runnable release) {
        this.parts = parts;
        this.closing = closing;
        this.release = release;
    }

    /** Inside the gate. */
    static Window allocate(CommState state, Collectives collectives, Resources resources, Type type, long count) {
        long[] counts = new long[state.group().size()];
        // The type's number is part of the call, so that ranks that differ in it get a mismatch.
        Span own = Span.of(new long[] {count}).as(type);
        collectives.run(
                Collective.ALLGATHER, Purpose.WINDOW, own, Span.of(counts).as(type), null, Collectives.NO_ROOT);
        long total = Arrays.stream(counts).reduce(0, (sum, more) -> Math.min(Long.MAX_VALUE >> 4, sum + more));

        Span memory = Span.EMPTY;
        byte[] refusal = {};
        if (state.group().rank() == OWNER) {
            try {
                memory = resources.allocateShared(type, total << type.shift);
            } catch (MusterException e) {
                refusal = String.valueOf(e.getMessage()).getBytes(UTF_8);
            }
        }
        long[] outcome = {resources.referenceTo(memory), refusal.length};
        collectives.run(Collective.BCAST, Purpose.WINDOW, Span.EMPTY, Span.of(outcome), null, OWNER);
        if (outcome[1] > 0) {
            refusal = Arrays.copyOf(refusal, (int) outcome[1]);
            collectives.run(Collective.BCAST, Purpose.WINDOW, Span.EMPTY, Span.of(refusal), null, OWNER);
            throw new MusterException("cannot allocate a window on rank 0: " + new String(refusal, UTF_8), null);
        }
        Storage storage = resources.openView(Span.EMPTY, Span.EMPTY);
        Span all = new Span(
                type, null, resources.addressOf(outcome[0]), total << type.shift, storage, false, false, false);
        long[] offsets = new long[counts.length];
        Arrays.setAll(offsets, rank -> rank == 0 ? 0 : offsets[rank - 1] + counts[rank - 1]);
        return new Window(
                Blocks.of(all, counts, offsets),
                new CollectiveClose(state, collectives, storage, "window"),
                memory::close);
    }

    /** A rank's part. */
    public Span from(int rank) {
        Checks.rank("rank", rank, parts.counts.length);
        return parts.block(rank);
    }

    /** All ranks' parts, one after another in rank order. */
    public Span all() {
        return parts.span.slice(0, parts.span.count());
    }

    /**
     * Waits for all ranks, and frees the memory. This is a collective. Closing again does nothing.
     *
     * @throws IllegalStateException if another thread is in a blocking collective on the communicator, or a call still
     *     uses the window; the window then stays open
     */
    @Override
    public void close() {
        closing.close(release);
    }
}
