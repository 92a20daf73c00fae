import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.Span;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.MPIException;

/**
 * Times calls through package mpi and through Muster's own API, in alternating rounds, and prints medians. It makes
 * millions of calls, so each rank needs an idle core.
 *
 * <pre>bin/muster run -n 2 examples/MpiOverhead.java</pre>
 */
public class MpiOverhead {
    private static final int ROUNDS = 41;

    private interface Calls {
        void make(int count) throws MPIException;
    }

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        try (Communicator world = Muster.join()) {
            allreduce(world);
            alltoallv(world, 8, 50_000);
            alltoallv(world, 1 << 20, 100);
        }
        MPI.Finalize();
    }

    private static void allreduce(Communicator world) throws MPIException {
        long[] send = new long[1], recv = new long[1];
        Span input = Span.of(send), output = Span.of(recv);
        compare(
                "allreduce of 8 bytes",
                50_000,
                count -> {
                    for (int call = 0; call < count; call++) world.allreduce(input, output, Op.SUM);
                },
                count -> {
                    for (int call = 0; call < count; call++) MPI.COMM_WORLD.allReduce(send, recv, 1, MPI.LONG, MPI.SUM);
                });
    }

    private static void alltoallv(Communicator world, int bytes, int calls) throws MPIException {
        ByteBuffer send = MPI.newByteBuffer(bytes * world.size()), recv = MPI.newByteBuffer(bytes * world.size());
        int[] counts = IntStream.range(0, world.size()).map(rank -> bytes).toArray();
        int[] displs =
                IntStream.range(0, world.size()).map(rank -> rank * bytes).toArray();
        long[] lengths = Arrays.stream(counts).asLongStream().toArray(),
                offsets = Arrays.stream(displs).asLongStream().toArray();
        Blocks input = Blocks.of(Span.of(send), lengths, offsets), output = Blocks.of(Span.of(recv), lengths, offsets);
        compare(
                "alltoallv of " + bytes + " bytes",
                calls,
                count -> {
                    for (int call = 0; call < count; call++) world.alltoallv(input, output);
                },
                count -> {
                    for (int call = 0; call < count; call++) {
                        MPI.COMM_WORLD.allToAllv(send, counts, displs, MPI.BYTE, recv, counts, displs, MPI.BYTE);
                    }
                });
    }

    private static void compare(String name, int count, Calls direct, Calls throughMpi) throws MPIException {
        double[] own = new double[ROUNDS], ratios = new double[ROUNDS];
        // The rounds before 0 warm up.
        for (int round = -ROUNDS; round < ROUNDS; round++) {
            int slot = Math.max(0, round);
            own[slot] = time(direct, count);
            ratios[slot] = time(throughMpi, count) / own[slot];
        }
        Arrays.sort(own);
        Arrays.sort(ratios);
        if (MPI.COMM_WORLD.getRank() == 0) {
            System.out.printf("%s: Muster %.0f ns, ratio %.2f%n", name, own[ROUNDS / 2], ratios[ROUNDS / 2]);
        }
    }

    private static double time(Calls calls, int count) throws MPIException {
        MPI.COMM_WORLD.barrier();
        long start = System.nanoTime();
        calls.make(count);
        return (double) (System.nanoTime() - start) / count;
    }
}
