package courses;

import mpi.MPI;

/** A token goes round three times, and each rank adds its number. */
public final class Ring {

    public static void main(String[] args) {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.Rank();
        int size = MPI.COMM_WORLD.Size();
        int[] token = {0};
        for (int lap = 0; lap < 3; lap++) {
            if (rank > 0) MPI.COMM_WORLD.Recv(token, 0, 1, MPI.INT, rank - 1, lap);
            token[0] += rank;
            MPI.COMM_WORLD.Ssend(token, 0, 1, MPI.INT, (rank + 1) % size, lap);
            if (rank == 0) MPI.COMM_WORLD.Recv(token, 0, 1, MPI.INT, size - 1, lap);
        }
        if (rank == 0) System.out.println("token " + token[0]);
        MPI.Finalize();
    }
}
