package io.muster.internal.select;

import io.muster.internal.plan.Facts;
import io.muster.spi.Collective;
import java.util.Locale;

/** What is true or false of a call. */
public enum Flag {
    POW2("the number of ranks is a power of two"),
    EVEN("the number of ranks is even"),
    MESH2D("the ranks form a grid: there are 2 or 3, or their number is not prime"),
    MESH3D("the ranks form x by x by z, where x is at least the whole cube root of their number"),
    ONE_NODE("all ranks are on one node"),
    EQUAL_NODES("all nodes have equally many ranks"),
    CONSECUTIVE("the ranks of each node follow one another"),
    REGULAR("all nodes have equally many ranks, which follow one another"),
    SHARED_MEMORY("the communicator has shared memory of its own, or can get it"),
    SUBGROUP("this is a stage of another algorithm, within a node or among the nodes' leaders"),
    COMMUTATIVE("the op is commutative"),
    BUILTIN_OP("the op is a built-in one"),
    LEFT_FOLD("the result must be the left fold in rank order: floating point under the setting reproducible"),
    IN_PLACE("input and output are the same memory"),
    EQUAL_BLOCKS("all blocks have one size"),
    COUNT_GE_POW2("count is at least the largest power of two that is not above the number of ranks"),
    COUNT_GE_RANKS("count is at least the number of ranks");

    private final String meaning;

    Flag(String meaning) {
        this.meaning = meaning;
    }

    public String meaning() {
        return meaning;
    }

    boolean holds(Facts facts) {
        int ranks = facts.topology.ranks();
        return switch (this) {
            case POW2 -> Integer.bitCount(ranks) == 1;
            case EVEN -> ranks % 2 == 0;
            case MESH2D -> isMesh2d(ranks);
            case MESH3D -> isMesh3d(ranks);
            case ONE_NODE -> facts.topology.nodes() == 1;
            case EQUAL_NODES -> facts.topology.hasEqualNodes();
            case CONSECUTIVE -> facts.topology.isConsecutive();
            case REGULAR -> facts.topology.hasEqualNodes() && facts.topology.isConsecutive();
            case SHARED_MEMORY -> facts.board;
            case SUBGROUP -> facts.subgroup;
            case COMMUTATIVE -> facts.commutative;
            case BUILTIN_OP -> facts.builtInOp;
            case LEFT_FOLD -> facts.leftFold;
            case IN_PLACE -> facts.inPlace;
            case EQUAL_BLOCKS -> Quantity.SMALLEST_BLOCK.of(facts) == Quantity.LARGEST_BLOCK.of(facts);
            case COUNT_GE_POW2 -> Quantity.COUNT.of(facts) >= Integer.highestOneBit(ranks);
            case COUNT_GE_RANKS -> Quantity.COUNT.of(facts) >= ranks;
        };
    }

    boolean isSharedIn(Collective collective) {
        return switch (this) {
            case IN_PLACE -> !collective.isRooted();
            case EQUAL_BLOCKS, COUNT_GE_POW2, COUNT_GE_RANKS -> Quantity.COUNT.isSharedIn(collective);
            default -> true;
        };
    }

    private static boolean isMesh2d(int ranks) {
        for (int side = (int) Math.sqrt(ranks); side <= ranks / 2; side++) {
            if (ranks % side == 0) {
                return true;
            }
        }
        return false;
    }

    private static boolean isMesh3d(int ranks) {
        for (int side = (int) Math.cbrt(ranks); side <= ranks / 3 && side * side <= ranks; side++) {
            if (ranks % (side * side) == 0) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
