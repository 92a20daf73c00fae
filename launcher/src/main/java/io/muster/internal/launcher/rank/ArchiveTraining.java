package io.muster.internal.launcher.rank;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.Span;
import io.muster.Type;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** The program whose classes make the ranks' class-data archive. One JVM writes that, so its ranks are threads. */
public final class ArchiveTraining {
    private static final int[] COUNTS = {2, 1 << 16};

    private ArchiveTraining() {}

    public static void main(String[] args) throws ExecutionException, InterruptedException {
        Muster.join().close();
        for (String transport : new String[] {"auto", "tcp"}) {
            FutureTask<Boolean> other = new FutureTask<>(() -> run(1, transport), true);
            new Thread(other).start();
            run(0, transport);
            other.get();
        }
    }

    private static void run(int rank, String transport) {
        try (Communicator group = Muster.group(System.getenv("MUSTER_JOB") + "-" + transport)
                .rank(rank)
                .size(2)
                .set("transport", transport)
                .join()) {
            group.barrier();
            group.allreduce(1L, Op.SUM);
            group.allreduce(1.0, Op.MAX);
            for (int count : COUNTS) {
                try (Communicator copy = group.dup();
                        Span shared = group.allocateShared(Type.DOUBLE, count)) {
                    callEach(copy, Span.of(new double[count]), shared);
                }
            }
        }
    }

    private static void callEach(Communicator group, Span input, Span output) {
        Span half = input.slice(0, input.count() / 2);
        int other = 1 - group.rank();
        group.bcast(input, 0);
        group.allreduce(input, output, Op.SUM);
        group.reduce(input, output, Op.SUM, 0);
        group.gather(half, output, 0);
        group.allgather(half, output);
        group.alltoall(input, output);
        group.async().allreduce(input, output, Op.SUM).await();
        group.sendrecv(input, other, 0, output, other, 0);
    }
}
