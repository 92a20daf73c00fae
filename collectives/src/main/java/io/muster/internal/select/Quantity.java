package io.muster.internal.select;

import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Shapes;
import io.muster.spi.Collective;
import java.util.Locale;

/** The numbers of a call that conditions compare. */
public enum Quantity {
    RANKS("the number of ranks"),
    NODES("the number of nodes"),
    RANKS_PER_NODE("the most ranks on any one node"),
    CACHES("the most last-level caches to which the ranks of one node are bound; 1 if they are not bound"),
    BYTES("the size of the vector; of one of equal blocks; of all blocks in allgatherv and reduce_scatter"),
    TOTAL_BYTES("as bytes, but always of all blocks"),
    COUNT("as bytes, but in elements, or in records of the op"),
    RECORD_BYTES("the size of an element, or of a record of the op"),
    SMALLEST_BLOCK("the bytes of the smallest block"),
    LARGEST_BLOCK("the bytes of the largest block"),
    CALL("the number of the call on its communicator, from 1");

    private final String meaning;

    Quantity(String meaning) {
        this.meaning = meaning;
    }

    public String meaning() {
        return meaning;
    }

    long of(Facts facts) {
        return switch (this) {
            case RANKS -> facts.topology.ranks();
            case NODES -> facts.topology.nodes();
            case RANKS_PER_NODE -> facts.topology.mostRanksPerNode();
            case CACHES -> facts.topology.mostCachesPerNode();
            case BYTES -> facts.bytes;
            case TOTAL_BYTES -> totalBytesOf(facts);
            case COUNT -> facts.bytes / facts.unitBytes;
            case RECORD_BYTES -> facts.unitBytes;
            case SMALLEST_BLOCK -> Shapes.hasKnownUnequalBlocks(facts.collective) ? facts.smallestBlock : facts.bytes;
            case LARGEST_BLOCK -> Shapes.hasKnownUnequalBlocks(facts.collective) ? facts.largestBlock : facts.bytes;
            case CALL -> facts.call;
        };
    }

    /** Whether all ranks of a call know this alike. */
    public boolean isSharedIn(Collective collective) {
        return switch (collective) {
            case GATHERV, SCATTERV, ALLTOALLV, ALLTOALLW ->
                this == RANKS || this == NODES || this == RANKS_PER_NODE || this == CACHES || this == CALL;
            default -> true;
        };
    }

    private static long totalBytesOf(Facts facts) {
        Collective collective = facts.collective;
        boolean perRank = Shapes.hasInputPerRank(collective) || Shapes.hasOutputPerRank(collective);
        return perRank && Shapes.hasEqualBlocks(collective) ? facts.bytes * facts.topology.ranks() : facts.bytes;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
