package io.muster.tests.mpi;

import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.IntBuffer;
import java.util.Collections;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** Every collective, blocking and not, apart and in place. Rank r contributes r + 1, or 10 r + t for rank t. */
final class CollectiveChecks {
    private static final int UNTOUCHED = -1;

    private interface Blocking {
        void call(IntBuffer in, IntBuffer out) throws MPIException;
    }

    private interface Started {
        Request call(IntBuffer in, IntBuffer out) throws MPIException;
    }

    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final int size = world.getSize();
    private final int root = size - 1;
    private final int[] ones = perRank(each -> 1);
    private final int[] reversed = perRank(each -> size - 1 - each);
    private final int[] mine = {rank + 1};
    private final int[] personal = perRank(target -> 10 * rank + target);

    CollectiveChecks() throws MPIException {}

    void run() throws MPIException {
        world.barrier();
        world.iBarrier().waitFor();
        gathers();
        scatters();
        exchanges();
        reductions();
        scatteredReductions();
        reductionsInPlace();
        refusals();
    }

    private void refusals() {
        IntBuffer heap = IntBuffer.allocate(size), direct = MPI.newIntBuffer(size);
        List<Started> calls = List.of(
                (in, out) -> world.iAllToAll(in, 1, INT, out, 1, INT),
                (in, out) -> world.iAllToAllv(in, ones, reversed, INT, out, ones, reversed, INT),
                (in, out) -> world.iGatherv(in, 1, INT, out, ones, reversed, INT, root),
                (in, out) -> world.iScatterv(in, ones, reversed, INT, out, 1, INT, root),
                (in, out) -> world.iAllReduce(in, out, 1, INT, SUM),
                (in, out) -> world.iReduceScatter(in, out, ones, INT, SUM));
        for (Started call : calls) {
            assertThatThrownBy(() -> call.call(heap, direct)).hasMessageContaining("must be direct");
            assertThatThrownBy(() -> call.call(direct, heap)).hasMessageContaining("must be direct");
        }
        assertThatThrownBy(() -> world.iBcast(heap, 1, INT, root)).hasMessageContaining("must be direct");
    }

    private void gathers() throws MPIException {
        int[] all = perRank(each -> each + 1);
        int[] backwards = perRank(each -> size - each);
        check(
                "gather",
                mine,
                atRoot(all),
                (in, out) -> world.gather(in, 1, INT, out, 1, INT, root),
                (in, out) -> world.iGather(in, 1, INT, out, 1, INT, root));
        check(
                "gatherv",
                mine,
                atRoot(backwards),
                (in, out) -> world.gatherv(in, 1, INT, out, ones, reversed, INT, root),
                (in, out) -> world.iGatherv(in, 1, INT, out, ones, reversed, INT, root));
        check(
                "allGather",
                mine,
                all,
                (in, out) -> world.allGather(in, 1, INT, out, 1, INT),
                (in, out) -> world.iAllGather(in, 1, INT, out, 1, INT));
        check(
                "allGatherv",
                mine,
                backwards,
                (in, out) -> world.allGatherv(in, 1, INT, out, ones, reversed, INT),
                (in, out) -> world.iAllGatherv(in, 1, INT, out, ones, reversed, INT));
        check(
                "allGatherv in place",
                mine,
                backwards,
                (in, out) -> world.allGatherv(out.put(reversed[rank], rank + 1), ones, reversed, INT),
                (in, out) -> world.iAllGatherv(out.put(reversed[rank], rank + 1), ones, reversed, INT));
        check(
                "gather in place",
                mine,
                atRoot(all),
                (in, out) -> world.gather(rank == root ? out.put(root, size) : in, 1, INT, root),
                (in, out) -> world.iGather(rank == root ? out.put(root, size) : in, 1, INT, root));
    }

    private void scatters() throws MPIException {
        check(
                "bcast",
                mine,
                new int[] {size},
                (in, out) -> world.bcast(out.put(0, rank + 1), 1, INT, root),
                (in, out) -> world.iBcast(out.put(0, rank + 1), 1, INT, root));
        check(
                "scatter",
                personal,
                new int[] {10 * root + rank},
                (in, out) -> world.scatter(in, 1, INT, out, 1, INT, root),
                (in, out) -> world.iScatter(in, 1, INT, out, 1, INT, root));
        check(
                "scatterv",
                personal,
                new int[] {10 * root + reversed[rank]},
                (in, out) -> world.scatterv(in, ones, reversed, INT, out, 1, INT, root),
                (in, out) -> world.iScatterv(in, ones, reversed, INT, out, 1, INT, root));
        check(
                "scatterv in place",
                personal,
                rank == root ? new int[0] : new int[] {10 * root + reversed[rank]},
                (in, out) -> {
                    if (rank == root) world.scatterv(in, ones, reversed, INT, root);
                    else world.scatterv(out, 1, INT, root);
                },
                (in, out) -> rank == root
                        ? world.iScatterv(in, ones, reversed, INT, root)
                        : world.iScatterv(out, 1, INT, root));
    }

    private void exchanges() throws MPIException {
        int[] forwards = perRank(each -> each);
        int[] backwards = perRank(place -> 10 * reversed[place] + rank);
        int[] bytesForwards = perRank(each -> Integer.BYTES * each);
        int[] bytesBackwards = perRank(each -> Integer.BYTES * reversed[each]);
        Datatype[] types = Collections.nCopies(size, INT).toArray(Datatype[]::new);
        check(
                "allToAll",
                personal,
                perRank(source -> 10 * source + rank),
                (in, out) -> world.allToAll(in, 1, INT, out, 1, INT),
                (in, out) -> world.iAllToAll(in, 1, INT, out, 1, INT));
        check(
                "allToAllv",
                personal,
                backwards,
                (in, out) -> world.allToAllv(in, ones, forwards, INT, out, ones, reversed, INT),
                (in, out) -> world.iAllToAllv(in, ones, forwards, INT, out, ones, reversed, INT));
        check(
                "allToAllw",
                personal,
                backwards,
                (in, out) -> world.allToAllw(in, ones, bytesForwards, types, out, ones, bytesBackwards, types),
                (in, out) -> world.iAllToAllw(in, ones, bytesForwards, types, out, ones, bytesBackwards, types));
    }

    private void reductions() throws MPIException {
        check(
                "reduce",
                mine,
                atRoot(sumUpTo(size)),
                (in, out) -> world.reduce(in, out, 1, INT, SUM, root),
                (in, out) -> world.iReduce(in, out, 1, INT, SUM, root));
        check(
                "allReduce",
                mine,
                sumUpTo(size),
                (in, out) -> world.allReduce(in, out, 1, INT, SUM),
                (in, out) -> world.iAllReduce(in, out, 1, INT, SUM));
        check(
                "scan",
                mine,
                sumUpTo(rank + 1),
                (in, out) -> world.scan(in, out, 1, INT, SUM),
                (in, out) -> world.iScan(in, out, 1, INT, SUM));
        check(
                "exScan",
                mine,
                rank == 0 ? new int[0] : sumUpTo(rank),
                (in, out) -> world.exScan(in, out, 1, INT, SUM),
                (in, out) -> world.iExScan(in, out, 1, INT, SUM));
    }

    private void scatteredReductions() throws MPIException {
        int[] column = {10 * sumUpTo(size - 1)[0] + size * rank};
        check(
                "reduceScatter",
                personal,
                column,
                (in, out) -> world.reduceScatter(in, out, ones, INT, SUM),
                (in, out) -> world.iReduceScatter(in, out, ones, INT, SUM));
        check(
                "reduceScatterBlock",
                personal,
                column,
                (in, out) -> world.reduceScatterBlock(in, out, 1, INT, SUM),
                (in, out) -> world.iReduceScatterBlock(in, out, 1, INT, SUM));
        IntBuffer inPlace = MPI.newIntBuffer(size).put(personal);
        world.iReduceScatter(inPlace, ones, INT, SUM).waitFor();
        assertThat(inPlace.get(0)).isEqualTo(column[0]);
    }

    private void reductionsInPlace() throws MPIException {
        check(
                "reduce in place",
                mine,
                rank == root ? sumUpTo(size) : mine,
                (in, out) -> world.reduce(out.put(0, rank + 1), 1, INT, SUM, root),
                (in, out) -> world.iReduce(out.put(0, rank + 1), 1, INT, SUM, root));
        check(
                "allReduce in place",
                mine,
                sumUpTo(size),
                (in, out) -> world.allReduce(out.put(0, rank + 1), 1, INT, SUM),
                (in, out) -> world.iAllReduce(out.put(0, rank + 1), 1, INT, SUM));
        check(
                "exScan in place",
                mine,
                rank == 0 ? mine : sumUpTo(rank),
                (in, out) -> world.exScan(out.put(0, rank + 1), 1, INT, SUM),
                (in, out) -> world.iExScan(out.put(0, rank + 1), 1, INT, SUM));
    }

    /**
     * The input's position is at its end, which the bindings ignore. The output has one more element than any call
     * fills.
     */
    private void check(String name, int[] input, int[] expected, Blocking blocking, Started started)
            throws MPIException {
        for (Blocking call :
                List.of(blocking, (in, out) -> started.call(in, out).waitFor())) {
            int[] whole = IntStream.rangeClosed(0, size).map(at -> UNTOUCHED).toArray();
            IntBuffer out = MPI.newIntBuffer(whole.length).put(0, whole);
            call.call(MPI.newIntBuffer(input.length).put(input), out);
            int[] got = new int[whole.length];
            out.get(0, got);
            System.arraycopy(expected, 0, whole, 0, expected.length);
            assertThat(got).as(name).isEqualTo(whole);
        }
    }

    private int[] perRank(IntUnaryOperator value) {
        return IntStream.range(0, size).map(value).toArray();
    }

    private int[] atRoot(int[] values) {
        return rank == root ? values : new int[0];
    }

    private static int[] sumUpTo(int last) {
        return new int[] {last * (last + 1) / 2};
    }
}
