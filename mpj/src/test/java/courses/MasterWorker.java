package courses;

import java.util.stream.IntStream;
import mpi.MPI;
import mpi.Status;

/** The master hands out ranges as the workers ask. */
public final class MasterWorker {

    public static void main(String[] args) {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.Rank();
        int size = MPI.COMM_WORLD.Size();
        int[] work = new int[1];
        if (rank == 0) {
            int primes = 0;
            for (int next = 0, busy = size - 1; busy > 0; next += 500) {
                Status asker = MPI.COMM_WORLD.Probe(MPI.ANY_SOURCE, MPI.ANY_TAG);
                MPI.COMM_WORLD.Recv(work, 0, 1, MPI.INT, asker.source, asker.tag);
                primes += work[0];
                if (next >= 10_000) busy--;
                MPI.COMM_WORLD.Send(new int[] {next}, 0, 1, MPI.INT, asker.source, next < 10_000 ? 1 : 2);
            }
            System.out.println(primes + " primes");
        } else {
            while (MPI.COMM_WORLD.Sendrecv_replace(work, 0, 1, MPI.INT, 0, 0, 0, MPI.ANY_TAG).tag == 1) {
                work[0] = (int) IntStream.range(Math.max(2, work[0]), work[0] + 500)
                        .filter(n -> IntStream.range(2, n).allMatch(divisor -> n % divisor > 0))
                        .count();
            }
        }
        MPI.Finalize();
    }
}
