package courses;

import java.util.Arrays;
import mpi.Cartcomm;
import mpi.MPI;
import mpi.ShiftParms;

/** Cannon's product on a torus, with one number on each rank. */
public final class Cannon {

    public static void main(String[] args) {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.Rank();
        int size = MPI.COMM_WORLD.Size();
        int[] dims = new int[2];
        Cartcomm.Dims_create(size, dims);
        Cartcomm torus = MPI.COMM_WORLD.Create_cart(dims, new boolean[] {true, true}, false);
        int[] at = torus.Coords(rank);
        int[] a = {1 + rank};
        int[] b = {5 + rank};
        int[] c = {0};
        for (int step = 0; step < dims[0]; step++) {
            ShiftParms left = torus.Shift(1, step == 0 ? -at[0] : -1);
            ShiftParms up = torus.Shift(0, step == 0 ? -at[1] : -1);
            torus.Sendrecv_replace(a, 0, 1, MPI.INT, left.rank_dest, 0, left.rank_source, 0);
            torus.Sendrecv_replace(b, 0, 1, MPI.INT, up.rank_dest, 1, up.rank_source, 1);
            c[0] += a[0] * b[0];
        }
        int[][] rows = new int[dims[0]][dims[1]];
        torus.Sub(new boolean[] {false, true}).Allgather(c, 0, 1, MPI.INT, rows[at[0]], 0, 1, MPI.INT);
        torus.Sub(new boolean[] {true, false}).Allgather(rows, at[0], 1, MPI.OBJECT, rows, 0, 1, MPI.OBJECT);
        if (rank == 0) System.out.println(Arrays.deepToString(rows));
        MPI.Finalize();
    }
}
