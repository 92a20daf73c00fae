package courses;

import java.util.Arrays;
import mpi.MPI;

/** Dijkstra's method, with MINLOC to find the nearest node. */
public final class ShortestPaths {

    public static void main(String[] args) {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.Rank();
        int size = MPI.COMM_WORLD.Size();
        int[][] edges = {
            {0, 1, 7}, {0, 2, 9}, {0, 5, 14}, {1, 2, 10}, {1, 3, 15}, {2, 3, 11}, {2, 5, 2}, {3, 4, 6}, {5, 4, 9}
        };
        int share = 6 / size;
        int[] distances = {0, 999, 999, 999, 999, 999};
        boolean[] done = new boolean[6];
        for (int round = 0; round < 6; round++) {
            int[] mine = {9999, -1};
            for (int node = rank * share; node < (rank + 1) * share; node++) {
                if (!done[node] && distances[node] < mine[0]) mine = new int[] {distances[node], node};
            }
            int[] best = new int[2];
            MPI.COMM_WORLD.Allreduce(mine, 0, best, 0, 1, MPI.INT2, MPI.MINLOC);
            done[best[1]] = true;
            for (int[] edge : edges) {
                if (edge[0] == best[1] && edge[1] / share == rank) {
                    distances[edge[1]] = Math.min(distances[edge[1]], best[0] + edge[2]);
                }
            }
        }
        MPI.COMM_WORLD.Gather(distances, rank * share, share, MPI.INT, distances, 0, share, MPI.INT, 0);
        if (rank == 0) System.out.println(Arrays.toString(distances));
        MPI.Finalize();
    }
}
