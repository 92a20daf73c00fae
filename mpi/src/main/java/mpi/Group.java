package mpi;

import io.muster.mpi.internal.Groups;
import java.util.function.UnaryOperator;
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
        return Groups.rankIn(members(), Environment.get().process.world.rank());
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
        int[] from = group1.members();
        int[] to = group2.members();
        return Environment.guarded(() -> Groups.translate(from, ranks1, to));
    }

    /** {@link MPI#IDENT}, {@link MPI#SIMILAR} if only the order differs, or {@link MPI#UNEQUAL}. */
    public static int compare(Group group1, Group group2) throws MPIException {
        return switch (Groups.compare(group1.members(), group2.members())) {
            case IDENTICAL -> MPI.IDENT;
            case REORDERED -> MPI.SIMILAR;
            case UNEQUAL -> MPI.UNEQUAL;
        };
    }

    /** The members of the first, and then the other members of the second. */
    public static Group union(Group group1, Group group2) throws MPIException {
        return new Group(Groups.union(group1.members(), group2.members()));
    }

    /** The members of the first that are in the second. */
    public static Group intersection(Group group1, Group group2) throws MPIException {
        return new Group(Groups.intersection(group1.members(), group2.members()));
    }

    /** The members of the first that are not in the second. */
    public static Group difference(Group group1, Group group2) throws MPIException {
        return new Group(Groups.difference(group1.members(), group2.members()));
    }

    /** The members with these ranks, in this order. */
    public Group incl(int[] ranks) throws MPIException {
        return derive(own -> Groups.including(own, ranks));
    }

    /** The members without these ranks. */
    public Group excl(int[] ranks) throws MPIException {
        return derive(own -> Groups.excluding(own, ranks));
    }

    /** As {@link #incl}, for ranges of first rank, last rank and stride. */
    public Group rangeIncl(int[][] ranges) throws MPIException {
        return derive(own -> Groups.including(own, Groups.ranksIn(own, ranges)));
    }

    /** As {@link #excl}, for ranges of first rank, last rank and stride. */
    public Group rangeExcl(int[][] ranges) throws MPIException {
        return derive(own -> Groups.excluding(own, Groups.ranksIn(own, ranges)));
    }

    int[] members() throws MPIException {
        if (members == null) {
            throw Environment.raise(MPI.ERR_GROUP, "the group has been freed.");
        }
        return members;
    }

    private Group derive(UnaryOperator<int[]> choice) throws MPIException {
        int[] own = members();
        return new Group(Environment.guarded(() -> choice.apply(own)));
    }
}
