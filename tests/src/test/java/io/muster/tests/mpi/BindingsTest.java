package io.muster.tests.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.tests.support.Background;
import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.UserFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BindingsTest {
    private static final Intracomm WORLD = MPI.COMM_WORLD;
    private static int rank;
    private static int size;

    @Test
    void everyFamilyWorksAcrossNodes() {
        everyFamilyWorks(4, 2);
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 1", "3, 1", "5, 1"})
    @Tag("slow")
    void everyFamilyWorks(int ranks, int nodes) {
        assertThat(Command.ranks(ranks, BindingsTest.class, "--set", "num-cliques=" + nodes)
                        .run()
                        .assertSuccess()
                        .lines())
                .hasSize(ranks);
    }

    @Test
    void anErrorEndsTheJobUnlessAHandlerSaysOtherwise() {
        Result result = Command.ranks(2, Careless.class).run();

        assertThat(result.status()).isNotZero();
        assertThat(result.out()).doesNotContain("went on");
        assertThat(result.err()).contains("99");
    }

    @ParameterizedTest
    @CsvSource({"256, 1", "0, 1", "7, 7"})
    @Tag("slow")
    void anAbortStopsAllRanksThoughTheJobWouldKeepGoing(int code, int status) {
        assertThat(Command.ranks(2, Aborter.class, "--keep-going")
                        .with(code)
                        .run()
                        .assertStatus(status)
                        .err())
                .contains("rank 1 aborted the job");
    }

    static final class Aborter {
        public static void main(String[] args) throws Exception {
            MPI.Init(args);
            Thread main = Thread.currentThread();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> Background.until(() -> !main.isAlive())));
            if (WORLD.getRank() == 1) WORLD.abort(Integer.parseInt(args[0]));
            Thread.currentThread().join();
        }
    }

    static final class Careless {
        public static void main(String[] args) throws MPIException {
            MPI.Init(args);
            try {
                MPI.COMM_WORLD.send(new int[1], 1, MPI.INT, 99, 0);
            } finally {
                System.out.println("went on");
            }
        }
    }

    public static void main(String[] args) throws Exception {
        assertThat(MPI.InitThread(args, MPI.THREAD_MULTIPLE)).isEqualTo(MPI.THREAD_MULTIPLE);
        WORLD.setErrhandler(MPI.ERRORS_RETURN);
        rank = WORLD.getRank();
        size = WORLD.getSize();
        movements();
        reductions();
        messages();
        communicators();
        new CollectiveChecks().run();
        new DatatypeChecks().run();
        new RequestChecks().run();
        new TopologyChecks().run();
        new LeniencyChecks().run();
        MPI.Finalize();
        System.out.println("passed");
    }

    private static void movements() throws MPIException {
        int[] ranks = IntStream.range(0, size).toArray(),
                ones = IntStream.range(0, size).map(each -> 1).toArray(),
                all = new int[size],
                one = {rank};
        all[rank] = rank;
        WORLD.allGather(all, 1, MPI.INT);
        assertThat(all).isEqualTo(ranks);
        WORLD.allToAllv(all, ones, ranks, MPI.INT, all, ones, ranks, MPI.INT);
        assertThat(all).containsOnly(rank);
        WORLD.gatherv(one, 1, MPI.INT, all, ones, ranks, MPI.INT, 0);
        WORLD.scatter(all, 1, MPI.INT, 0);
        assertThat(all[0]).isEqualTo(rank);
        Datatype everyOther = Datatype.createVector(2, 1, 2, MPI.INT);
        everyOther.commit();
        IntBuffer data = MPI.newIntBuffer(3).put(new int[] {rank, rank, rank});
        WORLD.iBcast(data, 1, everyOther, 0).waitFor();
        assertThat(new int[] {data.get(0), data.get(1), data.get(2)}).containsExactly(0, rank, 0);
    }

    private static void reductions() throws MPIException {
        int[] sum = {1};
        WORLD.scan(sum, 1, MPI.INT, MPI.SUM);
        Comm.reduceLocal(new int[] {5}, sum, 1, MPI.INT, MPI.PROD);
        assertThat(sum).containsExactly(5 * (rank + 1));
        int[] blocks = IntStream.range(0, size).toArray();
        WORLD.reduceScatterBlock(blocks, 1, MPI.INT, MPI.SUM);
        assertThat(blocks[0]).isEqualTo(rank * size);
        byte[] pair = new byte[16];
        mpi.DoubleInt.Data best = MPI.doubleInt.getData(pair);
        best.putValue(rank);
        best.putIndex(rank);
        WORLD.allReduce(pair, 1, MPI.DOUBLE_INT, MPI.MAXLOC);
        assertThat(best.getIndex()).isEqualTo(size - 1);
        for (int length : new int[] {3, 300, 20_000}) {
            userOpOnRowsOf(length);
        }
    }

    /** The op appends digits, so each result spells which ranks were combined, and in what order. */
    private static void userOpOnRowsOf(int length) throws MPIException {
        Op append = new Op(
                new UserFunction() {
                    @Override
                    public void call(Object in, Object inOut, int count, Datatype type) {
                        int[] left = (int[]) in, right = (int[]) inOut;
                        Arrays.setAll(right, at -> Integer.parseInt(left[at] + "" + right[at]));
                    }
                },
                false);
        Datatype row = Datatype.createContiguous(length, MPI.INT);
        row.commit();
        int[] rows = new int[size * length], result = new int[length];
        Arrays.fill(rows, rank + 1);
        WORLD.scan(rows, result, 1, row, append);
        assertThat(result).containsOnly(digitsUpTo(rank + 1));
        WORLD.reduceScatterBlock(rows, result, 1, row, append);
        assertThat(result).containsOnly(digitsUpTo(size));
        WORLD.allReduce(rows, size, row, append);
        assertThat(rows).containsOnly(digitsUpTo(size));
    }

    private static int digitsUpTo(int last) {
        return Integer.parseInt("12345".substring(0, last));
    }

    private static void messages() throws MPIException {
        int next = (rank + 1) % size, previous = (rank + size - 1) % size;
        int[] token = {rank};
        WORLD.sendRecvReplace(token, 1, MPI.INT, next, 0, previous, 0);
        assertThat(token).containsExactly(previous);
        IntBuffer in = MPI.newIntBuffer(1), out = MPI.newIntBuffer(1).put(9);
        Prequest[] both = {WORLD.recvInit(in, 1, MPI.INT, previous, 1), WORLD.sSendInit(out, 1, MPI.INT, next, 1)};
        Prequest.startAll(both);
        assertThat(Request.waitAny(both) + Request.waitAny(both)).isEqualTo(1);
        assertThat(in.get(0)).isEqualTo(9);
        WORLD.bSend(new int[] {4}, 1, MPI.INT, next, 2);
        WORLD.bSend(new int[2], 2, MPI.INT, next, 2);
        Message message = new Message();
        message.mProbe(previous, 2, WORLD);
        assertThatThrownBy(() -> WORLD.recv(token, 1, MPI.INT, previous, 2))
                .hasFieldOrPropertyWithValue("errorClass", MPI.ERR_TRUNCATE);
        message.mRecv(token, 1, MPI.INT);
        assertThat(token).containsExactly(4);
        Request unmatched = WORLD.iRecv(in, 1, MPI.INT, previous, 3);
        unmatched.cancel();
        assertThat(unmatched.waitStatus().isCancelled()).isTrue();
    }

    private static void communicators() throws MPIException {
        Intracomm reversed = WORLD.split(0, -rank);
        int[] root = {rank};
        reversed.bcast(root, 1, MPI.INT, 0);
        assertThat(root).containsExactly(size - 1);
        reversed.free();
        if (rank % 2 == 0) {
            Intracomm even = WORLD.createGroup(WORLD.getGroup().rangeIncl(new int[][] {{0, size - 1, 2}}), 0);
            int[] count = {1};
            even.allReduce(count, 1, MPI.INT, MPI.SUM);
            assertThat(count).containsExactly((size + 1) / 2);
        }
        assertThat(Comm.compare(WORLD, WORLD.dup())).isEqualTo(MPI.CONGRUENT);
        assertThat(WORLD.getAttr(MPI.TAG_UB)).isEqualTo(Integer.MAX_VALUE);
    }
}
