package io.muster.internal.algorithms;

import io.muster.spi.Collective;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The built-in names. Linking a lambda takes time, so a collective's list is built when it is first asked for. */
final class Names {
    private static final Map<Collective, List<Entry>> BUILT = new EnumMap<>(Collective.class);

    private Names() {}

    static synchronized List<Entry> of(Collective collective) {
        return BUILT.computeIfAbsent(collective, Names::build);
    }

    private static List<Entry> build(Collective collective) {
        Table table = new Table(collective);
        switch (collective) {
            case BARRIER -> BcastNames.barrier(table);
            case BCAST -> BcastNames.bcast(table);
            case REDUCE -> ReductionNames.reduce(table);
            case ALLREDUCE -> ReductionNames.allreduce(table);
            case GATHER -> GatherNames.gather(table);
            case GATHERV -> GatherNames.gatherv(table);
            case SCATTER -> GatherNames.scatter(table);
            case SCATTERV -> GatherNames.scatterv(table);
            case ALLGATHER -> GatherNames.allgather(table);
            case ALLGATHERV -> GatherNames.allgatherv(table);
            case ALLTOALL -> AlltoallNames.alltoall(table);
            case ALLTOALLV -> AlltoallNames.alltoallv(table);
            case ALLTOALLW -> AlltoallNames.alltoallw(table);
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> ReductionNames.reduceScatter(table);
            case SCAN -> ReductionNames.scan(table, Linear::scan);
            case EXSCAN -> ReductionNames.scan(table, Linear::exscan);
        }
        return table.entries();
    }
}
