import io.muster.Communicator;
import io.muster.Grid;
import io.muster.Muster;
import io.muster.Op;
import io.muster.Span;
import java.util.Arrays;
import java.util.Locale;

/**
 * Jacobi's method for the heat in a square plate whose top edge is hot. Each rank holds a tile, with a halo of its
 * neighbours' cells around it.
 *
 * <pre>bin/muster run -n 4 examples/Jacobi.java [SIDE [STEPS]]</pre>
 */
public final class Jacobi {
    public static void main(String[] args) {
        if (args.length > 2 || !Arrays.stream(args).allMatch(word -> word.matches("[1-9][0-9]{0,4}"))) {
            System.err.println("usage: Jacobi [SIDE [STEPS]], both whole numbers from 1");
            System.exit(2);
        }
        int side = args.length > 0 ? Integer.parseInt(args[0]) : 120;
        int steps = args.length > 1 ? Integer.parseInt(args[1]) : 1000;

        try (Communicator world = Muster.join();
                Grid grid = world.grid(new int[] {0, 0}, new boolean[] {false, false})) {
            int rows = share(side, grid, 0);
            int columns = share(side, grid, 1);
            double[][] tile = new double[rows + 2][columns + 2];
            double[][] next = new double[rows + 2][columns + 2];
            // No message comes from past an edge, so the halo there keeps what it is given.
            if (grid.neighbor(0, -1) == Communicator.NO_RANK) {
                Arrays.fill(tile[0], 100);
                Arrays.fill(next[0], 100);
            }

            double heat = 0;
            for (int step = 0; step < steps; step++) {
                exchangeHalos(grid, tile, rows, columns);
                heat = 0;
                for (int i = 1; i <= rows; i++) {
                    for (int j = 1; j <= columns; j++) {
                        next[i][j] = (tile[i - 1][j] + tile[i + 1][j] + tile[i][j - 1] + tile[i][j + 1]) / 4;
                        heat += next[i][j];
                    }
                }
                double[][] old = tile;
                tile = next;
                next = old;
            }
            double mean = world.allreduce(heat, Op.SUM) / side / side;
            if (world.rank() == 0) System.out.printf(Locale.ROOT, "mean temperature %.6f%n", mean);
        }
    }

    /** How many of the cells along a dimension are this rank's. */
    private static int share(int side, Grid grid, int dimension) {
        int parts = grid.dimensions()[dimension];
        if (side < parts) throw new IllegalArgumentException("a side of " + side + " is too short for the ranks");
        return (side + grid.coordinates()[dimension]) / parts;
    }

    private static void exchangeHalos(Grid grid, double[][] tile, int rows, int columns) {
        shift(grid, 0, 1, tile[rows], tile[0]);
        shift(grid, 0, -1, tile[1], tile[rows + 1]);
        shiftColumn(grid, 1, tile, columns, 0);
        shiftColumn(grid, -1, tile, 1, columns + 1);
    }

    private static void shiftColumn(Grid grid, int direction, double[][] tile, int from, int to) {
        double[] edge = Arrays.stream(tile).mapToDouble(row -> row[from]).toArray();
        double[] halo = Arrays.stream(tile).mapToDouble(row -> row[to]).toArray();
        shift(grid, 1, direction, edge, halo);
        for (int i = 0; i < tile.length; i++) tile[i][to] = halo[i];
    }

    private static void shift(Grid grid, int dimension, int direction, double[] edge, double[] halo) {
        int ahead = grid.neighbor(dimension, direction);
        int behind = grid.neighbor(dimension, -direction);
        grid.communicator().sendrecv(Span.of(edge), ahead, 0, Span.of(halo), behind, 0);
    }
}
