package checks;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.Span;
import java.util.Arrays;
import mpi.MPI;

/** Times an allreduce of one long through this dialect and through Muster's own API, in alternating rounds. */
public final class Overhead {
    private static final int ROUNDS = 41;
    private static final int CALLS = 50_000;

    public static void main(String[] args) {
        MPI.Init(args);
        double[] ratios = new double[ROUNDS];
        try (Communicator world = Muster.join()) {
            // The rounds before 0 warm up.
            for (int round = -ROUNDS; round < ROUNDS; round++) {
                ratios[Math.max(0, round)] = (double) timeDialect(new long[1], new long[1])
                        / timeOwn(world, Span.of(new long[1]), Span.of(new long[1]));
            }
        }
        Arrays.sort(ratios);
        if (MPI.COMM_WORLD.Rank() == 0) System.out.printf("ratio %.2f%n", ratios[ROUNDS / 2]);
        MPI.Finalize();
    }

    private static long timeDialect(long[] send, long[] recv) {
        MPI.COMM_WORLD.Barrier();
        long start = System.nanoTime();
        for (int call = 0; call < CALLS; call++) MPI.COMM_WORLD.Allreduce(send, 0, recv, 0, 1, MPI.LONG, MPI.SUM);
        return System.nanoTime() - start;
    }

    private static long timeOwn(Communicator world, Span input, Span output) {
        world.barrier();
        long start = System.nanoTime();
        for (int call = 0; call < CALLS; call++) world.allreduce(input, output, Op.SUM);
        return System.nanoTime() - start;
    }
}
