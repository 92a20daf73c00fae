package courses;

import mpi.MPI;

/** Rows go out as objects, in shares that differ. */
public final class MatrixProduct {

    public static void main(String[] args) {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.Rank();
        int size = MPI.COMM_WORLD.Size();
        int n = 6;
        int[][] a = new int[n][n];
        int[][] b = new int[n][n];
        for (int i = 0; rank == 0 && i < n * n; i++) {
            a[i / n][i % n] = i;
            b[i / n][i % n] = i % n + 1;
        }
        int[] counts = new int[size];
        int[] displs = new int[size];
        for (int i = 0; i < size; i++) {
            displs[i] = n * i / size;
            counts[i] = n * (i + 1) / size - displs[i];
        }
        int[][] rows = new int[n][];
        MPI.COMM_WORLD.Bcast(b, 0, n, MPI.OBJECT, 0);
        MPI.COMM_WORLD.Scatterv(a, 0, counts, displs, MPI.OBJECT, rows, 0, n, MPI.OBJECT, 0);
        int[][] product = new int[counts[rank]][n];
        for (int i = 0; i < counts[rank]; i++) {
            for (int j = 0; j < n * n; j++) product[i][j / n] += rows[i][j % n] * b[j % n][j / n];
        }
        int[][] c = rank == 0 ? new int[n][] : null;
        MPI.COMM_WORLD.Gatherv(product, 0, counts[rank], MPI.OBJECT, c, 0, counts, displs, MPI.OBJECT, 0);
        int trace = 0;
        for (int i = 0; rank == 0 && i < n; i++) trace += c[i][i];
        if (rank == 0) System.out.println("trace " + trace);
        MPI.Finalize();
    }
}
