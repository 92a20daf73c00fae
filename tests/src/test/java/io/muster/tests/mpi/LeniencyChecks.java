package io.muster.tests.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.tests.support.Background;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Op;
import mpi.Status;
import mpi.UserFunction;

/**
 * What Open MPI lets programs get away with. Each rank sends its number plus one, where the receiver has room for two.
 */
final class LeniencyChecks {
    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final int size = world.getSize();
    private final int[] own = {rank + 1, rank + 1};
    private final int[] ones = filled(1);
    private final int[] twos = filled(2);
    private final int[] places = IntStream.range(0, size).toArray();
    private final int[] everyOther =
            IntStream.range(0, size).map(each -> 2 * each).toArray();

    LeniencyChecks() throws MPIException {}

    private interface Call {
        void into(int[] received) throws MPIException;
    }

    void run() throws Exception {
        int[] spread = IntStream.range(0, 2 * size)
                .map(at -> at % 2 == 0 ? at / 2 + 1 : 0)
                .toArray();
        int[] atRoot = rank == 0 ? spread : new int[2 * size];
        int[] same = filled(rank + 1);
        check(atRoot, got -> world.gather(own, 1, MPI.INT, got, 2, MPI.INT, 0));
        check(atRoot, got -> world.gatherv(own, 1, MPI.INT, got, twos, everyOther, MPI.INT, 0));
        check(spread, got -> world.allGather(own, 1, MPI.INT, got, 2, MPI.INT));
        check(spread, got -> world.allGatherv(own, 1, MPI.INT, got, twos, everyOther, MPI.INT));
        check(spread, got -> world.allToAll(same, 1, MPI.INT, got, 2, MPI.INT));
        check(spread, got -> world.allToAllv(same, ones, places, MPI.INT, got, twos, everyOther, MPI.INT));
        Datatype[] ints = Collections.nCopies(size, MPI.INT).toArray(Datatype[]::new);
        check(
                spread,
                got -> world.allToAllw(
                        same,
                        ones,
                        new int[size],
                        ints,
                        got,
                        twos,
                        Arrays.stream(everyOther).map(at -> 4 * at).toArray(),
                        ints));
        check(new int[] {rank, 0}, got -> world.scatter(places, 1, MPI.INT, got, 9, MPI.INT, 0));
        check(new int[] {rank, 0}, got -> world.scatterv(places, ones, places, MPI.INT, got, 2, MPI.INT, 0));
        check(new int[] {1, 0}, got -> {
            got[0] = rank + 1;
            world.bcast(got, rank == 0 ? 1 : 2, MPI.INT, 0);
        });

        int[] lastShort = IntStream.range(0, 2 * size)
                .map(at -> at == 2 * size - 1 ? 0 : at / 2 + 1)
                .toArray();
        int count = rank == size - 1 ? 1 : 2;
        check(lastShort, got -> world.allGather(own, count, MPI.INT, got, 2, MPI.INT));
        check(
                lastShort,
                got -> world.allToAll(
                        IntStream.range(0, 2 * size).map(at -> rank + 1).toArray(), count, MPI.INT, got, 2, MPI.INT));

        int[] overlaid =
                IntStream.rangeClosed(1, size + 1).map(at -> Math.min(at, size)).toArray();
        check(overlaid, got -> world.allGatherv(own, 2, MPI.INT, got, twos, places, MPI.INT));
        check(new int[] {size}, got -> world.allToAllv(same, ones, places, MPI.INT, got, ones, new int[size], MPI.INT));
        assertThatThrownBy(() -> world.allGather(own, 2, MPI.INT, new int[size], 1, MPI.INT))
                .hasFieldOrPropertyWithValue("errorClass", MPI.ERR_TRUNCATE);

        assertThatThrownBy(() -> world.bcast(own, 3, MPI.INT, 0))
                .hasFieldOrPropertyWithValue("errorClass", MPI.ERR_BUFFER);

        handles();
        threads();
    }

    private void handles() throws MPIException {
        byte[] extremes = {(byte) (rank == 0 ? 200 : 100)};
        byte[] result = new byte[1];
        world.allReduce(extremes, result, 1, MPI.BYTE, MPI.MAX);
        assertThat(result).containsExactly(200);
        world.allReduce(extremes, result, 1, MPI.BYTE, MPI.MIN);
        assertThat(result).containsExactly(size == 1 ? 200 : 100);

        Datatype type = Datatype.createContiguous(2, MPI.INT);
        Op op = new Op(new UserFunction() {}, true);
        for (int time = 0; time < 2; time++) {
            type.free();
            op.free();
        }
        assertThat(type.isNull() && op.isNull()).isTrue();
        assertThat(MPI.INFO_ENV.get("soft")).isEqualTo("" + size);
        assertThat(MPI.INFO_ENV.get("thread_level")).isEqualTo("MPI_THREAD_MULTIPLE");
        assertThat(System.getenv("OMPI_COMM_WORLD_RANK") + "/" + System.getenv("OMPI_COMM_WORLD_LOCAL_SIZE"))
                .isEqualTo(rank + "/" + size);
    }

    /** All threads share one send buffer, and probe for each other's messages. */
    private void threads() throws Exception {
        int[] shared = IntStream.range(0, 500).toArray();
        // The tags pair these, whatever their order.
        Intracomm[] byTag = new Intracomm[2];
        for (int tag : new int[] {rank % 2, 1 - rank % 2}) byTag[tag] = world.createGroup(world.getGroup(), tag);
        byTag[0].barrier();
        List<Background> threads = new ArrayList<>();
        for (int thread = 0; thread < 3; thread++) {
            Intracomm mine = world.dup();
            int first = thread;
            threads.add(Background.start(() -> {
                for (int count = 1 + first; count < 400; count += 3) {
                    int[] got = new int[count];
                    mine.allReduce(shared, got, count, MPI.INT, MPI.MAX);
                    assertThat(got[count - 1]).isEqualTo(count - 1);
                    world.send(shared, count, MPI.INT, rank, 77);
                    Message message = new Message();
                    Status probed = message.mProbe(rank, 77, world);
                    int length = probed.getCount(MPI.INT);
                    assertThat(message.mRecv(new int[length], length, MPI.INT).getCount(MPI.INT))
                            .isEqualTo(length);
                }
            }));
        }
        for (Background thread : threads) thread.join();
    }

    private int[] filled(int value) {
        return IntStream.range(0, size).map(each -> value).toArray();
    }

    private static void check(int[] expected, Call call) throws MPIException {
        int[] received = new int[expected.length];
        call.into(received);
        assertThat(received).isEqualTo(expected);
    }
}
