package io.muster.mpi.internal;

import io.muster.Communicator;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Ordered sets of processes, each an array of ranks in the world. */
public final class Groups {
    public static final int UNDEFINED = -32766;

    public enum Likeness {
        IDENTICAL,
        REORDERED,
        UNEQUAL
    }

    private Groups() {}

    public static int rankIn(int[] members, int worldRank) {
        return IntStream.range(0, members.length)
                .filter(rank -> members[rank] == worldRank)
                .findFirst()
                .orElse(UNDEFINED);
    }

    public static int[] translate(int[] from, int[] ranks, int[] to) {
        return Arrays.stream(ranks)
                .map(rank -> rank == Communicator.NO_RANK ? rank : rankIn(to, member(from, rank)))
                .toArray();
    }

    public static Likeness compare(int[] one, int[] other) {
        if (Arrays.equals(one, other)) {
            return Likeness.IDENTICAL;
        }
        return one.length == other.length && difference(one, other).length == 0 ? Likeness.REORDERED : Likeness.UNEQUAL;
    }

    public static int[] union(int[] one, int[] other) {
        return IntStream.concat(Arrays.stream(one), Arrays.stream(other))
                .distinct()
                .toArray();
    }

    public static int[] intersection(int[] one, int[] other) {
        return difference(one, difference(one, other));
    }

    public static int[] difference(int[] one, int[] other) {
        return Arrays.stream(one)
                .filter(member -> rankIn(other, member) == UNDEFINED)
                .toArray();
    }

    public static int[] including(int[] members, int[] ranks) {
        int[] chosen = Arrays.stream(ranks).map(rank -> member(members, rank)).toArray();
        if (Arrays.stream(ranks).distinct().count() < ranks.length) {
            throw new PendingError(PendingError.ERR_RANK, "a rank occurs twice in " + Arrays.toString(ranks) + ".");
        }
        return chosen;
    }

    public static int[] excluding(int[] members, int[] ranks) {
        return difference(members, including(members, ranks));
    }

    /** The ranks in ranges of first rank, last rank and stride. */
    public static int[] ranksIn(int[] members, int[][] ranges) {
        IntStream.Builder ranks = IntStream.builder();
        for (int[] range : ranges) {
            if (range.length < 3 || range[2] == 0 || ((long) range[1] - range[0]) * range[2] < 0) {
                throw new PendingError(
                        PendingError.ERR_RANK,
                        Arrays.toString(range) + " is not a first rank, a last rank and a stride towards it.");
            }
            for (long rank = range[0]; (range[1] - rank) * range[2] >= 0; rank += range[2]) {
                member(members, (int) rank);
                ranks.add((int) rank);
            }
        }
        return ranks.build().toArray();
    }

    private static int member(int[] members, int rank) {
        if (rank < 0 || rank >= members.length) {
            throw new PendingError(
                    PendingError.ERR_RANK, "there is no rank " + rank + " in a group of " + members.length + ".");
        }
        return members[rank];
    }
}
