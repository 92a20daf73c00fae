package io.muster.tests.support;

import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Every rank's input to a trial, and the output that a serial program computes from them. Blocks are rows. */
record Reference(Trial trial, int size, int round) {
    private static final long[][] UNUSED = {};

    long[][] input(int rank) {
        return switch (trial.collective()) {
            case BARRIER -> UNUSED;
            case BCAST -> rank == trial.root() ? one(block(rank, 0)) : UNUSED;
            case SCATTER, SCATTERV -> rank == trial.root() ? perRank(to -> block(rank, to)) : UNUSED;
            case ALLTOALL, ALLTOALLV, ALLTOALLW, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> perRank(to -> block(rank, to));
            default -> one(block(rank, 0));
        };
    }

    long[][] output(int rank) {
        return switch (trial.collective()) {
            case BARRIER -> UNUSED;
            case BCAST -> one(block(trial.root(), 0));
            case REDUCE -> rank == trial.root() ? one(fold(size, 0)) : UNUSED;
            case ALLREDUCE -> one(fold(size, 0));
            case GATHER, GATHERV -> rank == trial.root() ? perRank(from -> block(from, 0)) : UNUSED;
            case SCATTER, SCATTERV -> one(block(trial.root(), rank));
            case ALLGATHER, ALLGATHERV -> perRank(from -> block(from, 0));
            case ALLTOALL, ALLTOALLV, ALLTOALLW -> perRank(from -> block(from, rank));
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> one(fold(size, rank));
            case SCAN -> one(fold(rank + 1, 0));
            case EXSCAN -> one(fold(Math.max(1, rank), 0));
        };
    }

    private long[] fold(int ranks, int block) {
        long[] result = block(0, block);
        for (int rank = 1; rank < ranks; rank++) {
            result = trial.fold().combine(trial.type(), result, block(rank, block));
        }
        return result;
    }

    private long[] block(int from, int to) {
        boolean reduces = trial.collective().reduces();
        SplittableRandom random = random(from, to + size * (1 + round));
        long[] values = new long[records(from, to) * (reduces ? trial.fold().recordCount() : 1)];
        for (int i = 0; i < values.length; i++) {
            long bits = random.nextLong();
            values[i] = reduces ? trial.fold().draw(trial.type(), bits) : Numbers.draw(trial.type(), bits);
        }
        return values;
    }

    private int records(int from, int to) {
        return switch (trial.collective()) {
            case GATHERV, ALLGATHERV -> uneven(from, 0);
            case SCATTERV, REDUCE_SCATTER -> uneven(0, to);
            case ALLTOALLV, ALLTOALLW ->
                trial.inPlace() ? uneven(Math.min(from, to), Math.max(from, to)) : uneven(from, to);
            default -> trial.count();
        };
    }

    /** Nothing, the trial's count, or something between. */
    private int uneven(int from, int to) {
        SplittableRandom random = random(from, to);
        int kind = random.nextInt(4);
        return kind == 0 ? 0 : kind == 1 ? trial.count() : random.nextInt(trial.count() + 1);
    }

    private SplittableRandom random(int from, int to) {
        return new SplittableRandom(trial.seed() + 1_000_003L * from + to);
    }

    private long[][] perRank(IntFunction<long[]> block) {
        return IntStream.range(0, size).mapToObj(block).toArray(long[][]::new);
    }

    private static long[][] one(long[] block) {
        return new long[][] {block};
    }
}
