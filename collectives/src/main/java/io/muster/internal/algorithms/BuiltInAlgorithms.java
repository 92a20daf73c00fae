package io.muster.internal.algorithms;

import io.muster.spi.Collective;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The built-in names. Linking a lambda takes time, so a collective's list is built when it is first asked for. */
final class BuiltInAlgorithms {
    private static final Map<Collective, List<Entry>> BUILT = new EnumMap<>(Collective.class);

    private BuiltInAlgorithms() {}

    static synchronized List<Entry> of(Collective collective) {
        return BUILT.computeIfAbsent(collective, BuiltInAlgorithms::build);
    }

    private static List<Entry> build(Collective collective) {
        EntryTable table = new EntryTable(collective);
        switch (collective) {
            case BARRIER -> BcastEntries.barrier(table);
            case BCAST -> BcastEntries.bcast(table);
            case REDUCE -> ReductionEntries.reduce(table);
            case ALLREDUCE -> ReductionEntries.allreduce(table);
            case GATHER -> GatherEntries.gather(table);
            case GATHERV -> GatherEntries.gatherv(table);
            case SCATTER -> GatherEntries.scatter(table);
            case SCATTERV -> GatherEntries.scatterv(table);
            case ALLGATHER -> GatherEntries.allgather(table);
            case ALLGATHERV -> GatherEntries.allgatherv(table);
            case ALLTOALL -> AlltoallEntries.alltoall(table);
            case ALLTOALLV -> AlltoallEntries.alltoallv(table);
            case ALLTOALLW -> AlltoallEntries.alltoallw(table);
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> ReductionEntries.reduceScatter(table);
            case SCAN -> ReductionEntries.scan(table, Linear::scan);
            case EXSCAN -> ReductionEntries.scan(table, Linear::exscan);
        }
        return table.entries();
    }
}
