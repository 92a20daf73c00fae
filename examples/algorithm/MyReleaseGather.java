import static io.muster.spi.SharedMemorySteps.ALL;
import static io.muster.spi.SharedMemorySteps.NO_PARENT;

import io.muster.spi.Algorithm;
import io.muster.spi.Collective;
import io.muster.spi.PlanBuilder;
import io.muster.spi.SharedMemorySteps;
import java.util.List;
import java.util.stream.IntStream;

/** An allreduce with MPICH's trees: the sums go up a 4-ary one, and all ranks read the result from rank 0. */
public final class MyReleaseGather implements Algorithm {
    private static final int RADIX = 4;
    private static final int SEGMENT_BYTES = 64 << 10;

    @Override
    public Collective collective() {
        return Collective.ALLREDUCE;
    }

    @Override
    public String name() {
        return "my_release_gather";
    }

    @Override
    public List<String> restrictions() {
        return List.of("one_node", "shared_memory", "record_bytes<=1024", "commutative", "!left_fold");
    }

    @Override
    public void plan(PlanBuilder plan) {
        int rank = plan.rank();
        int parent = rank == 0 ? NO_PARENT : (rank - 1) / RADIX;
        int[] children = IntStream.rangeClosed(RADIX * rank + 1, RADIX * rank + RADIX)
                .filter(child -> child < plan.size())
                .toArray();

        SharedMemorySteps shared = plan.sharedMemory();
        plan.forEachSegment(
                plan.input(),
                SEGMENT_BYTES,
                segment -> shared.gather(parent, children, segment, segment.in(plan.output())));
        shared.copy(0, ALL, plan.output(), plan.output());
    }
}
