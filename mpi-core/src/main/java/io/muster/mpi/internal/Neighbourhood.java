package io.muster.mpi.internal;

import io.muster.Communicator;
import io.muster.Request;
import io.muster.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The collectives among the neighbours in a topology, as messages on a communicator of their own. */
public final class Neighbourhood {
    /** The blocks of one buffer: all at its start, equal ones in a row, or with a count and displacement each. */
    public record Layout(@Nullable Object buffer, TypeHandle type, IntUnaryOperator counts, IntToLongFunction firsts) {
        public static Layout same(@Nullable Object buffer, int count, TypeHandle type) {
            return new Layout(buffer, type, block -> count, block -> 0);
        }

        public static Layout even(@Nullable Object buffer, int count, TypeHandle type) {
            return new Layout(buffer, type, block -> count, block -> (long) block * count);
        }

        public static Layout listed(@Nullable Object buffer, int[] counts, int[] displacements, TypeHandle type) {
            return new Layout(buffer, type, block -> entry(counts, block), block -> entry(displacements, block));
        }

        private static int entry(int[] array, int block) {
            if (block >= array.length) {
                throw new PendingError(
                        PendingError.ERR_ARG,
                        "an array has " + array.length + " entries. Give one for each neighbour.");
            }
            return array[block];
        }

        private Items itemsOf(int block) {
            TypeMap map = type.usable();
            return new Items(
                    ProgramBuffer.of(buffer), firsts.applyAsLong(block) * map.extent, counts.applyAsInt(block), map);
        }
    }

    public final Adjacency edges;

    private final Communicator channel;
    private final boolean onGrid;

    /** All ranks of the context make one, which takes no message. */
    public Neighbourhood(CommContext<?, ?> on, Adjacency edges, boolean onGrid) {
        this.edges = edges;
        this.onGrid = onGrid;
        channel = on.engine.subset(on.allRanks());
    }

    public <R, X extends Exception> R exchange(CommContext<R, X> on, Layout send, Layout recv, boolean waits) throws X {
        if (!waits) on.checkOutlastsCall(send.buffer, recv.buffer);
        try {
            PendingCall transfer = start(send, recv);
            if (!waits) return on.requestOf(transfer);
            transfer.advance(true);
            transfer.status();
            return on.requestOf(null);
        } catch (RuntimeException e) {
            throw on.raise(e);
        }
    }

    public void close() {
        channel.close();
    }

    /** On a grid both neighbours may be one rank, so the tag tells the side at which a message arrives. */
    private PendingCall start(Layout send, Layout recv) {
        int[] targets = present(edges.destinations());
        int[] origins = present(edges.sources());
        List<Span> outgoing = Arrays.stream(targets)
                .mapToObj(block -> send.itemsOf(block).packed())
                .toList();
        List<Items> wanted = Arrays.stream(origins).mapToObj(recv::itemsOf).toList();
        List<Span> incoming = wanted.stream()
                .map(items -> ProgramBuffer.scratch(items.bytes()))
                .toList();
        List<Request> calls = new ArrayList<>();
        for (int each = 0; each < origins.length; each++) {
            int block = origins[each];
            calls.add(channel.async().receive(incoming.get(each), edges.sources()[block], onGrid ? block : 0));
        }
        for (int each = 0; each < targets.length; each++) {
            int block = targets[each];
            calls.add(channel.async().send(outgoing.get(each), edges.destinations()[block], onGrid ? block ^ 1 : 0));
        }
        return new PendingCall(calls, true, () -> {
            for (int each = 0; each < origins.length; each++) {
                wanted.get(each)
                        .deliver(incoming.get(each)
                                .slice(0, calls.get(each).status().bytes()));
            }
            return Envelope.EMPTY;
        });
    }

    private static int[] present(int[] neighbours) {
        return IntStream.range(0, neighbours.length)
                .filter(block -> neighbours[block] != Communicator.NO_RANK)
                .toArray();
    }
}
