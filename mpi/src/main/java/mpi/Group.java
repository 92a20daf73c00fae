package mpi;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. No method communicates. */
public final class Group implements Freeable {
    /** The members' ranks in the world; null once freed. */
    private int @Nullable [] members;

    Group(int[] members) {
        this.members = members;
    }

    /** The number of members. */
    public int getSize() throws MPIException {
        return members().length;
    }

    /** This process's rank in the group, or {@link MPI#UNDEFINED}. */
    public int getRank() throws MPIException {
        return rankIn(members(), Environment.get().world.rank());
    }

    /** {@link MPI#GROUP_EMPTY} itself stays usable. */
    @Override
    public void free() throws MPIException {
        members();
        if (this != MPI.GROUP_EMPTY) {
            members = null;
        }
    }

    /** Whether this has been freed. */
    public boolean isNull() {
        return members == null;
    }

    /** The ranks in the second group of some members of the first; {@link MPI#UNDEFINED} for those it lacks. */
    public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
        int[] ranks2 = new int[ranks1.length];
        for (int each = 0; each < ranks1.length; each++) {
            int rank = ranks1[each];
            ranks2[each] = rank == MPI.PROC_NULL ? rank : rankIn(group2.members(), group1.member(rank));
        }
        return ranks2;
    }

    /** {@link MPI#IDENT}, {@link MPI#SIMILAR} if only the order differs, or {@link MPI#UNEQUAL}. */
    public static int compare(Group group1, Group group2) throws MPIException {
        if (Arrays.equals(group1.members(), group2.members())) {
            return MPI.IDENT;
        }
        return group1.getSize() == group2.getSize()
                        && difference(group1, group2).getSize() == 0
                ? MPI.SIMILAR
                : MPI.UNEQUAL;
    }

    /** The members of the first, and then the other members of the second. */
    public static Group union(Group group1, Group group2) throws MPIException {
        return new Group(IntStream.concat(Arrays.stream(group1.members()), Arrays.stream(group2.members()))
                .distinct()
                .toArray());
    }

    /** The members of the first that are in the second. */
    public static Group intersection(Group group1, Group group2) throws MPIException {
        return difference(group1, difference(group1, group2));
    }

    /** The members of the first that are not in the second. */
    public static Group difference(Group group1, Group group2) throws MPIException {
        int[] others = group2.members();
        return new Group(Arrays.stream(group1.members())
                .filter(member -> rankIn(others, member) == MPI.UNDEFINED)
                .toArray());
    }

    /** The members with these ranks, in this order. */
    public Group incl(int[] ranks) throws MPIException {
        int[] chosen = new int[ranks.length];
        for (int each = 0; each < ranks.length; each++) {
            chosen[each] = member(ranks[each]);
        }
        if (Arrays.stream(ranks).distinct().count() < ranks.length) {
            throw Environment.raise(MPI.ERR_RANK, "a rank occurs twice in " + Arrays.toString(ranks) + ".");
        }
        return new Group(chosen);
    }

    /** The members without these ranks. */
    public Group excl(int[] ranks) throws MPIException {
        return difference(this, incl(ranks));
    }

    /** As {@link #incl}, for ranges of first rank, last rank and stride. */
    public Group rangeIncl(int[][] ranges) throws MPIException {
        return incl(expand(ranges));
    }

    /** As {@link #excl}, for ranges of first rank, last rank and stride. */
    public Group rangeExcl(int[][] ranges) throws MPIException {
        return excl(expand(ranges));
    }

    int[] members() throws MPIException {
        if (members == null) {
            throw Environment.raise(MPI.ERR_GROUP, "the group has been freed.");
        }
        return members;
    }

    static int rankIn(int[] members, int worldRank) {
        return IntStream.range(0, members.length)
                .filter(rank -> members[rank] == worldRank)
                .findFirst()
                .orElse(MPI.UNDEFINED);
    }

    private int member(int rank) throws MPIException {
        if (rank < 0 || rank >= getSize()) {
            throw Environment.raise(MPI.ERR_RANK, "there is no rank " + rank + " in a group of " + getSize() + ".");
        }
        return members()[rank];
    }

    private int[] expand(int[][] ranges) throws MPIException {
        IntStream.Builder ranks = IntStream.builder();
        for (int[] range : ranges) {
            if (range.length < 3 || range[2] == 0 || ((long) range[1] - range[0]) * range[2] < 0) {
                throw Environment.raise(
                        MPI.ERR_RANK,
                        Arrays.toString(range) + " is not a first rank, a last rank and a stride towards it.");
            }
            for (long rank = range[0]; (range[1] - rank) * range[2] >= 0; rank += range[2]) {
                member((int) rank);
                ranks.add((int) rank);
            }
        }
        return ranks.build().toArray();
    }
}
