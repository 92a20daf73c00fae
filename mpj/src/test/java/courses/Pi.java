package courses;

import mpi.MPI;

/** The midpoint rule for 4 / (1 + x * x). */
public final class Pi {

    public static void main(String[] args) {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.Rank();
        int size = MPI.COMM_WORLD.Size();
        int[] n = {rank == 0 ? 100_000 : 0};
        MPI.COMM_WORLD.Bcast(n, 0, 1, MPI.INT, 0);
        double[] part = {0};
        for (int i = rank; i < n[0]; i += size) {
            double x = (i + 0.5) / n[0];
            part[0] += 4 / (1 + x * x) / n[0];
        }
        double[] pi = new double[1];
        MPI.COMM_WORLD.Reduce(part, 0, pi, 0, 1, MPI.DOUBLE, MPI.SUM, 0);
        if (rank == 0) System.out.println(String.valueOf(pi[0]).substring(0, 10));
        MPI.Finalize();
    }
}
