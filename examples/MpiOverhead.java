import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Span;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.MPIException;

/**
 * Times allToAllv through package mpi and through Muster's own API, in alternating rounds, and prints medians. It makes
 * millions of calls, so each rank needs an idle core.
 *
 * <pre>bin/muster run -n 2 examples/MpiOverhead.java</pre>
 */
public class MpiOverhead {
    private static final int ROUNDS = 41;

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        try (Communicator world = Muster.join()) {
            compare(world, 8, 50_000);
            compare(world, 1 << 20, 100);
        }
        MPI.Finalize();
    }

    private static void compare(Communicator world, int bytes, int calls) throws MPIException {
        ByteBuffer send = MPI.newByteBuffer(bytes * world.size()), recv = MPI.newByteBuffer(bytes * world.size());
        int[] counts = IntStream.range(0, world.size()).map(rank -> bytes).toArray();
        int[] displs =
                IntStream.range(0, world.size()).map(rank -> rank * bytes).toArray();
        long[] lengths = Arrays.stream(counts).asLongStream().toArray(),
                offsets = Arrays.stream(displs).asLongStream().toArray();
        Blocks input = Blocks.of(Span.of(send), lengths, offsets), output = Blocks.of(Span.of(recv), lengths, offsets);
        double[] own = new double[ROUNDS], ratios = new double[ROUNDS];
        // The rounds before 0 warm up.
        for (int round = -ROUNDS; round < ROUNDS; round++) {
            int slot = Math.max(0, round);
            own[slot] = timeOwn(world, input, output, calls);
            ratios[slot] = timeMpi(send, recv, counts, displs, calls) / own[slot];
        }
        Arrays.sort(own);
        Arrays.sort(ratios);
        if (world.rank() == 0) {
            System.out.printf("%d bytes: Muster %.0f ns, ratio %.2f%n", bytes, own[ROUNDS / 2], ratios[ROUNDS / 2]);
        }
    }

    private static double timeOwn(Communicator world, Blocks input, Blocks output, int calls) {
        world.barrier();
        long start = System.nanoTime();
        for (int call = 0; call < calls; call++) world.alltoallv(input, output);
        return (double) (System.nanoTime() - start) / calls;
    }

    private static double timeMpi(ByteBuffer send, ByteBuffer recv, int[] counts, int[] displs, int calls)
            throws MPIException {
        MPI.COMM_WORLD.barrier();
        long start = System.nanoTime();
        for (int call = 0; call < calls; call++) {
            MPI.COMM_WORLD.allToAllv(send, counts, displs, MPI.BYTE, recv, counts, displs, MPI.BYTE);
        }
        return (double) (System.nanoTime() - start) / calls;
    }
}
