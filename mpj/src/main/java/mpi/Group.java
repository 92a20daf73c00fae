package mpi;

import io.muster.mpi.internal.Groups;
import java.util.Arrays;

/** An ordered set of processes. No method communicates. */
public final class Group {
    /** Their ranks in the world. */
    final int[] members;

    Group(int[] members) {
        this.members = members;
    }

    /** The number of members. */
    public int Size() {
        return members.length;
    }

    /** This process's rank in the group, or {@link MPI#UNDEFINED}. */
    public int Rank() {
        return MPI.rank(Groups.rankIn(members, MPI.process().world.rank()));
    }

    /** The ranks in the second group of some members of the first; {@link MPI#UNDEFINED} for those it lacks. */
    public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2) {
        int[] ranks = Arrays.stream(ranks1).map(MPI::peer).toArray();
        return MPIException.guarded(() -> Arrays.stream(Groups.translate(group1.members, ranks, group2.members))
                .map(MPI::rank)
                .toArray());
    }

    /** {@link MPI#IDENT}, {@link MPI#SIMILAR} if only the order differs, or {@link MPI#UNEQUAL}. */
    public static int Compare(Group group1, Group group2) {
        return switch (Groups.compare(group1.members, group2.members)) {
            case IDENTICAL -> MPI.IDENT;
            case REORDERED -> MPI.SIMILAR;
            case UNEQUAL -> MPI.UNEQUAL;
        };
    }

    /** The members of the first, and then the other members of the second. */
    public static Group Union(Group group1, Group group2) {
        return new Group(Groups.union(group1.members, group2.members));
    }

    /** The members of the first that are in the second. */
    public static Group Intersection(Group group1, Group group2) {
        return new Group(Groups.intersection(group1.members, group2.members));
    }

    /** The members of the first that are not in the second. */
    public static Group Difference(Group group1, Group group2) {
        return new Group(Groups.difference(group1.members, group2.members));
    }

    /** The members with these ranks, in this order. */
    public Group Incl(int[] ranks) {
        return new Group(MPIException.guarded(() -> Groups.including(members, ranks)));
    }

    /** The members without these ranks. */
    public Group Excl(int[] ranks) {
        return Difference(this, Incl(ranks));
    }

    /** As {@link #Incl}, for ranges of first rank, last rank and stride. */
    public Group Range_incl(int[][] ranges) {
        return Incl(MPIException.guarded(() -> Groups.ranksIn(members, ranges)));
    }

    /** As {@link #Excl}, for ranges of first rank, last rank and stride. */
    public Group Range_excl(int[][] ranges) {
        return Difference(this, Range_incl(ranges));
    }

    /** Does nothing: the garbage collector frees a group. */
    public void free() {}
}
