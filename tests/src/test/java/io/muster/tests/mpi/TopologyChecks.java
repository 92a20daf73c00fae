package io.muster.tests.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.ShiftParms;

final class TopologyChecks {
    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final int size = world.getSize();
    private final int next = (rank + 1) % size;
    private final int previous = (rank + size - 1) % size;

    TopologyChecks() throws MPIException {}

    void run() throws MPIException {
        grids();
        graphs();
        distributedGraphs();
    }

    private void grids() throws MPIException {
        int[] dims = {0, 1};
        CartComm.createDims(size, dims);
        CartComm grid =
                world.createCart(dims, new boolean[] {false, true}, true).dup();
        assertThat(List.of(world.getTopology(), grid.getTopology())).containsExactly(MPI.UNDEFINED, MPI.CART);
        assertThat(grid.getTopo().getDim(0)).isEqualTo(size);
        assertThat(grid.getCoords(grid.getRank(new int[] {rank, 5}))).containsExactly(rank, 0);
        ShiftParms shift = grid.shift(0, 1);
        assertThat(shift.getRankSource()).isEqualTo(rank == 0 ? MPI.PROC_NULL : previous);
        assertThat(shift.getRankDest()).isEqualTo(next == 0 ? MPI.PROC_NULL : next);
        assertThat(grid.sub(new boolean[] {false, true}).getSize()).isOne();
        assertThat(grid.map(new int[] {1}, new boolean[1])).isEqualTo(rank == 0 ? 0 : MPI.UNDEFINED);
        assertThat(world.createCart(new int[] {1}, new boolean[1], false).isNull())
                .isEqualTo(rank > 0);

        // In the second dimension both neighbours are this rank, and what goes down comes from above.
        int[] got = {-1, -1, -1, -1};
        grid.neighborAllToAll(new int[] {10 * rank, 10 * rank + 1, 2, 3}, 1, MPI.INT, got, 1, MPI.INT);
        assertThat(got).containsExactly(rank == 0 ? -1 : 10 * previous + 1, next == 0 ? -1 : 10 * next, 3, 2);
        grid.free();
    }

    private void graphs() throws MPIException {
        int[] index = IntStream.rangeClosed(1, size).map(node -> 2 * node).toArray();
        int[] edges = IntStream.range(0, 2 * size)
                .map(edge -> (edge / 2 + (edge % 2 == 0 ? size - 1 : 1)) % size)
                .toArray();
        GraphComm ring = world.createGraph(index, edges, false).iDup();
        ring.getRequest().waitFor();
        assertThat(ring.getTopology()).isEqualTo(MPI.GRAPH);
        assertThat(ring.getDims().getEdgeCount()).isEqualTo(2 * size);
        assertThat(ring.getNeighbors(rank)).containsExactly(previous, next);
        assertThat(ring.map(index, edges)).isEqualTo(rank);

        int[] got = {-1, -1, -1};
        ring.neighborAllGather(new int[] {rank}, 1, MPI.INT, got, 1, MPI.INT);
        assertThat(got).containsExactly(previous, next, -1);
        ring.neighborAllGatherv(new int[] {rank}, 1, MPI.INT, got, new int[] {1, 1}, new int[] {2, 0}, MPI.INT);
        assertThat(got).containsExactly(next, next, previous);
        assertThatThrownBy(ring::getDistGraphNeighbors).hasFieldOrPropertyWithValue("errorClass", MPI.ERR_TOPOLOGY);
    }

    private void distributedGraphs() throws MPIException {
        int[] nodes = IntStream.range(0, rank == 0 ? size : 0).toArray();
        int[] ones = Arrays.stream(nodes).map(node -> 1).toArray();
        int[] successors = Arrays.stream(nodes).map(node -> (node + 1) % size).toArray();
        GraphComm told = world.createDistGraph(nodes, ones, successors, nodes, MPI.INFO_NULL, false);
        DistGraphNeighbors edges = told.getDistGraphNeighbors();
        assertThat(List.of(edges.getInDegree(), edges.getSource(0), edges.getSourceWeight(0), edges.getDestination(0)))
                .containsExactly(1, previous, previous, next);

        GraphComm ring = world.createDistGraphAdjacent(new int[] {previous}, new int[] {next}, MPI.INFO_NULL, false);
        assertThat(ring.getTopology()).isEqualTo(MPI.DIST_GRAPH);
        assertThat(ring.getDistGraphNeighbors().isWeighted()).isFalse();
        int[] one = {1};
        int[] got = new int[2];
        ring.neighborAllToAllv(new int[] {0, rank}, one, one, MPI.INT, got, one, one, MPI.INT);
        assertThat(got).containsExactly(0, previous);

        IntBuffer own = MPI.newIntBuffer(2).put(rank).put(rank);
        IntBuffer all = MPI.newIntBuffer(4);
        Request[] requests = {
            ring.iNeighborAllGather(own, 1, MPI.INT, all, 1, MPI.INT),
            ring.iNeighborAllGatherv(own, 1, MPI.INT, all, one, one, MPI.INT),
            ring.iNeighborAllToAll(own, 1, MPI.INT, MPI.slice(all, 2), 1, MPI.INT),
            ring.iNeighborAllToAllv(own, one, one, MPI.INT, all, one, new int[] {3}, MPI.INT)
        };
        for (int left = requests.length; left > 0; left--) Request.waitAny(requests);
        assertThat(IntStream.range(0, 4).map(all::get)).containsOnly(previous);
    }
}
