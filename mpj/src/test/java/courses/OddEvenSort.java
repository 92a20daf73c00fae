package courses;

import java.util.Arrays;
import mpi.MPI;

/** Neighbours merge their blocks, in odd and even phases. */
public final class OddEvenSort {

    public static void main(String[] args) {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.Rank();
        int size = MPI.COMM_WORLD.Size();
        int[] all = new int[100];
        for (int i = 0; rank == 0 && i < 100; i++) all[i] = i * 37 % 100;
        int share = 100 / size;
        int[] both = new int[2 * share];
        MPI.COMM_WORLD.Scatter(all, 0, share, MPI.INT, both, 0, share, MPI.INT, 0);
        Arrays.sort(both, 0, share);
        for (int phase = 0; phase < size; phase++) {
            int partner = (rank + phase) % 2 == 0 ? rank + 1 : rank - 1;
            if (partner < 0 || partner == size) continue;
            MPI.COMM_WORLD.Sendrecv(both, 0, share, MPI.INT, partner, 0, both, share, share, MPI.INT, partner, 0);
            Arrays.sort(both);
            if (partner < rank) System.arraycopy(both, share, both, 0, share);
        }
        MPI.COMM_WORLD.Gather(both, 0, share, MPI.INT, all, 0, share, MPI.INT, 0);
        boolean sorted = Arrays.equals(all, Arrays.stream(all).sorted().toArray());
        if (rank == 0) {
            System.out.println(
                    "sorted " + sorted + ", sum " + Arrays.stream(all).sum());
        }
        MPI.Finalize();
    }
}
