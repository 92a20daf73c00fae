package io.muster.mpi.internal;

import io.muster.Communicator;
import io.muster.Span;
import io.muster.internal.grid.Cartesian;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One rank's edges. The weights are all 1 unless it is {@code weighted}. */
public record Adjacency(
        int[] sources, int[] sourceWeights, int[] destinations, int[] destinationWeights, boolean weighted) {
    /** An edge travels as its source, destination and weight. */
    private static final int EDGE_INTS = 3;

    public static Adjacency of(
            int[] sources,
            int @Nullable [] sourceWeights,
            int[] destinations,
            int @Nullable [] destinationWeights,
            int ranks) {
        IntStream.concat(Arrays.stream(sources), Arrays.stream(destinations))
                .filter(rank -> rank != Communicator.NO_RANK)
                .forEach(rank -> Graph.checkNode(rank, ranks));
        return new Adjacency(
                sources.clone(),
                weights(sourceWeights, sources.length),
                destinations.clone(),
                weights(destinationWeights, destinations.length),
                sourceWeights != null);
    }

    /** In each dimension, the neighbour below and then the one above. */
    public static Adjacency of(Cartesian grid, int rank) {
        int[] neighbours = IntStream.range(0, 2 * grid.lengths().length)
                .map(side -> grid.neighbor(rank, side / 2, side % 2 == 0 ? -1 : 1))
                .toArray();
        return of(neighbours, null, neighbours, null, grid.size());
    }

    /** A collective, to which any rank may bring any edges: so many for each source. */
    public static Adjacency gather(
            Communicator engine, int[] sources, int[] degrees, int[] destinations, int @Nullable [] weights) {
        if (degrees.length < sources.length
                || Arrays.stream(degrees, 0, sources.length).anyMatch(degree -> degree < 0)
                || Arrays.stream(degrees, 0, sources.length).asLongStream().sum() > destinations.length) {
            throw new PendingError(PendingError.ERR_ARG, "each source needs a degree, and that many destinations.");
        }
        int[] known = weights(weights, Arrays.stream(degrees, 0, sources.length).sum());
        IntStream.Builder own = IntStream.builder();
        for (int source = 0, edge = 0; source < sources.length; source++) {
            Graph.checkNode(sources[source], engine.size());
            for (int end = edge + degrees[source]; edge < end; edge++) {
                Graph.checkNode(destinations[edge], engine.size());
                own.add(sources[source]).add(destinations[edge]).add(known[edge]);
            }
        }
        Span all = engine.allgatherv(Span.of(own.build().toArray())).span();
        return new Adjacency(
                column(all, 1, engine.rank(), 0),
                column(all, 1, engine.rank(), 2),
                column(all, 0, engine.rank(), 1),
                column(all, 0, engine.rank(), 2),
                weights != null);
    }

    /** One field of the edges whose field {@code key} is a rank. */
    private static int[] column(Span edges, int key, int rank, int field) {
        return LongStream.range(0, edges.count() / EDGE_INTS)
                .filter(edge -> edges.getInt(edge * EDGE_INTS + key) == rank)
                .mapToInt(edge -> edges.getInt(edge * EDGE_INTS + field))
                .toArray();
    }

    private static int[] weights(int @Nullable [] given, int count) {
        if (given != null
                && (given.length < count || Arrays.stream(given, 0, count).anyMatch(weight -> weight < 0))) {
            throw new PendingError(
                    PendingError.ERR_ARG, "each of the " + count + " edges needs a weight of 0 or more.");
        }
        return IntStream.range(0, count)
                .map(edge -> given == null ? 1 : given[edge])
                .toArray();
    }
}
