package checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import mpi.Cartcomm;
import mpi.Comm;
import mpi.Datatype;
import mpi.Graphcomm;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import mpi.User_function;

/** A rank that tries the whole dialect, on ints and on objects alike. The module tests runs it. */
public final class EveryCall {
    private static final Intracomm WORLD = MPI.COMM_WORLD;

    private final int rank = WORLD.Rank();
    private final int size = WORLD.Size();
    private final int next = (rank + 1) % size;
    private final int previous = (rank + size - 1) % size;
    private final int[] ranks = IntStream.range(0, size).toArray();
    private final int[] ones = IntStream.range(0, size).map(each -> 1).toArray();
    private final Datatype type;

    private EveryCall(Datatype type) {
        this.type = type;
    }

    public static void main(String[] args) {
        assertThat(MPI.Init(args)).containsExactly("own");
        assertThat(args).startsWith("" + WORLD.Rank(), "" + WORLD.Size());
        for (Datatype type : List.of(MPI.INT, MPI.OBJECT)) {
            EveryCall checks = new EveryCall(type);
            checks.sends();
            checks.requests();
            checks.collectives();
            checks.derivedTypes();
        }
        EveryCall checks = new EveryCall(MPI.INT);
        checks.communicators();
        checks.particulars();
        MPI.Finalize();
        assertThat(MPI.Initialized()).isFalse();
        assertThat(args).startsWith("" + WORLD.Rank(), "" + WORLD.Size());
        System.out.println("passed");
    }

    private void sends() {
        MPI.Buffer_attach(new byte[100]);
        Object own = of(-1, rank);
        List<IntConsumer> sends = List.of(
                tag -> WORLD.Send(own, 1, 1, type, next, tag),
                tag -> WORLD.Ssend(own, 1, 1, type, next, tag),
                tag -> WORLD.Bsend(own, 1, 1, type, next, tag),
                tag -> WORLD.Rsend(own, 1, 1, type, next, tag),
                tag -> WORLD.Isend(own, 1, 1, type, next, tag).Wait(),
                tag -> WORLD.Issend(own, 1, 1, type, next, tag).Wait(),
                tag -> WORLD.Ibsend(own, 1, 1, type, next, tag).Wait(),
                tag -> WORLD.Irsend(own, 1, 1, type, next, tag).Wait(),
                tag -> runOnce(WORLD.Send_init(own, 1, 1, type, next, tag)),
                tag -> runOnce(WORLD.Ssend_init(own, 1, 1, type, next, tag)),
                tag -> runOnce(WORLD.Bsend_init(own, 1, 1, type, next, tag)),
                tag -> runOnce(WORLD.Rsend_init(own, 1, 1, type, next, tag)));
        for (int tag = 0; tag < sends.size(); tag++) {
            Object got = of(-1, -1, -1, -1);
            Request receive = WORLD.Irecv(got, 2, 2, type, MPI.ANY_SOURCE, MPI.ANY_TAG);
            sends.get(tag).accept(tag);
            Status status = receive.Wait();
            assertThat(List.of(status.source, status.tag, status.count)).containsExactly(previous, tag, 1);
            assertThat(ints(got)).containsExactly(-1, -1, previous, -1);
        }
        assertThat(MPI.Buffer_detach()).hasSize(100);

        WORLD.Send(of(1, 2, 3), 0, 3, type, next, 50);
        assertThat(WORLD.Probe(previous, 50).Get_elements(type)).isEqualTo(3);
        assertThat(WORLD.Iprobe(previous, 51)).isNull();
        assertThatThrownBy(() -> WORLD.Recv(of(0), 0, 1, type, previous, 50))
                .isInstanceOf(MPIException.class)
                .hasMessageContaining("truncated");
        assertThat(WORLD.Sendrecv_replace(own, 0, 1, type, MPI.PROC_NULL, 0, MPI.PROC_NULL, 0).source)
                .isEqualTo(MPI.PROC_NULL);

        // Neither side waits for its receive until it has sent more than fits a pipe.
        int many = 200_000;
        Object large = of(new int[many]);
        Request receive = WORLD.Irecv(large, 0, many, type, previous, 52);
        WORLD.Send(of(IntStream.range(0, many).toArray()), 0, many, type, next, 52);
        receive.Wait();
        assertThat(Array.get(large, many - 1)).isEqualTo(many - 1);

        Request send = WORLD.Isend(large, 0, many, type, next, 53);
        Array.set(large, many - 1, -1);
        WORLD.Barrier();
        Object copy = of(new int[many]);
        assertThat(WORLD.Recv(copy, 0, many, type, previous, 53).Get_count(type))
                .isEqualTo(many);
        send.Wait();
        assertThat(Array.get(copy, many - 1)).isEqualTo(many - 1);
    }

    private void requests() {
        Object got = of(0, 0);
        Prequest[] both = {WORLD.Recv_init(got, 0, 1, type, previous, 60), WORLD.Send_init(of(8), 0, 1, type, next, 60)
        };
        Prequest.Startall(both);
        assertThat(Request.Waitany(both).index + Request.Waitany(both).index).isOne();
        assertThat(Request.Waitany(both).index).isEqualTo(MPI.UNDEFINED);
        Prequest.Startall(both);
        for (int ended = 0; ended < 2; ) ended += Request.Waitsome(both).length;
        assertThat(ints(got)).containsExactly(8, 0);

        Request[] never = {null, WORLD.Irecv(got, 0, 1, type, previous, 61)};
        assertThat(new Object[] {never[1].Test(), Request.Testany(never), Request.Testall(never)})
                .containsOnlyNulls();
        assertThat(Request.Testsome(never)).isEmpty();
        never[1].Cancel();
        assertThat(Request.Waitall(never)[1].Test_cancelled()).isTrue();
        assertThat(never[1].Is_null()).isTrue();
    }

    private void collectives() {
        int last = size - 1;
        Object own = of(-1, rank);
        Object same = of(IntStream.range(0, size).map(each -> rank).toArray());
        check(ranks, rank == last, got -> WORLD.Gather(own, 1, 1, type, got, 1, 1, type, last));
        check(ranks, rank == last, got -> WORLD.Gatherv(own, 1, 1, type, got, 1, ones, ranks, type, last));
        check(ranks, true, got -> WORLD.Allgather(own, 1, 1, type, got, 1, 1, type));
        check(ranks, true, got -> WORLD.Allgatherv(own, 1, 1, type, got, 1, ones, ranks, type));
        check(ranks, true, got -> WORLD.Alltoall(same, 0, 1, type, got, 1, 1, type));
        check(ranks, true, got -> WORLD.Alltoallv(same, 0, ones, ranks, type, got, 1, ones, ranks, type));
        check(
                new int[] {rank},
                true,
                got -> WORLD.Scatter(rank == last ? of(ranks) : null, 0, 1, type, got, 1, 5, type, last));
        check(new int[] {rank}, true, got -> WORLD.Scatterv(of(ranks), 0, ones, ranks, type, got, 1, 1, type, last));
        check(new int[] {last}, true, got -> {
            Array.set(got, 1, rank);
            WORLD.Bcast(got, 1, 1, type, last);
        });

        Op append = new Op(
                new User_function() {
                    @Override
                    public void Call(
                            Object in, int inOffset, Object inOut, int inOutOffset, int count, Datatype datatype) {
                        for (int i = 0; i < count; i++) {
                            Array.set(
                                    inOut,
                                    inOutOffset + i,
                                    Integer.valueOf(
                                            Array.get(in, inOffset + i) + "" + Array.get(inOut, inOutOffset + i)));
                        }
                    }
                },
                false);
        Object digit = of(-1, rank + 1);
        int[] all = {Integer.parseInt("12345".substring(0, size))};
        check(all, rank == last, got -> WORLD.Reduce(digit, 1, got, 1, 1, type, append, last));
        check(all, true, got -> WORLD.Allreduce(digit, 1, got, 1, 1, type, append));
        check(
                new int[] {Integer.parseInt("12345".substring(0, rank + 1))},
                true,
                got -> WORLD.Scan(digit, 1, got, 1, 1, type, append));
        Object digits = of(IntStream.range(0, size).map(each -> rank + 1).toArray());
        check(all, true, got -> WORLD.Reduce_scatter(digits, 0, got, 1, ones, type, append));
    }

    private void derivedTypes() {
        Datatype pair = Datatype.Contiguous(2, type);
        int[] two = {1, 1};
        Datatype padded =
                Datatype.Struct(new int[] {1, 1, 1}, new int[] {0, 1, 3}, new Datatype[] {MPI.LB, type, MPI.UB});
        assertThat(List.of(padded.Lb(), padded.Ub(), padded.Extent(), padded.Size()))
                .containsExactly(0, 3, 3, 1);
        checkPicks(padded, 2, 2, 5);
        checkPicks(Datatype.Vector(2, 1, 2, pair), 1, 1, 2, 5, 6);
        checkPicks(Datatype.Hvector(2, 1, 3, pair), 1, 1, 2, 4, 5);
        checkPicks(Datatype.Indexed(two, new int[] {2, 0}, pair), 1, 5, 6, 1, 2);
        checkPicks(Datatype.Hindexed(two, new int[] {2, -1}, type), 1, 3, 0);
    }

    private void communicators() {
        Intracomm reversed = WORLD.Split(0, -rank);
        assertThat(reversed.Rank()).isEqualTo(size - 1 - rank);
        assertThat(Comm.Compare(WORLD, (Comm) WORLD.clone())).isEqualTo(MPI.CONGRUENT);
        assertThat(Group.Translate_ranks(reversed.Group(), new int[] {0}, WORLD.Group()))
                .containsExactly(size - 1);
        reversed.Free();
        assertThat(WORLD.Split(rank == 0 ? 0 : MPI.UNDEFINED, 0) == null).isEqualTo(rank > 0);

        Group even = WORLD.Group().Range_incl(new int[][] {{0, size - 1, 2}});
        Group odd = WORLD.Group().Range_excl(new int[][] {{0, size - 1, 2}});
        assertThat(WORLD.Create(even).Rank())
                .isEqualTo(rank % 2 == 0 ? rank / 2 : MPI.UNDEFINED)
                .isEqualTo(even.Rank());
        assertThat(WORLD.Creat(odd) == null).isEqualTo(rank % 2 == 0);
        assertThat(Group.Union(even, odd).Size()).isEqualTo(size);
        assertThat(Group.Compare(Group.Intersection(even, odd), MPI.GROUP_EMPTY))
                .isEqualTo(MPI.IDENT);
        assertThat(even.Excl(new int[] {0}).Size()).isEqualTo((size - 1) / 2);

        Cartcomm line = (Cartcomm)
                WORLD.Create_cart(new int[] {size}, new boolean[1], false).clone();
        assertThat(line.Shift(0, 1).rank_source).isEqualTo(rank - 1);
        assertThat(line.Rank(line.Get().coords)).isEqualTo(rank).isEqualTo(line.Map(new int[] {size}, new boolean[1]));
        Graphcomm loop = WORLD.Create_graph(new int[] {1}, new int[] {0}, false);
        assertThat(loop == null).isEqualTo(rank > 0);
        if (loop != null) {
            assertThat(loop.Neighbours(0)).isEqualTo(loop.Get().edges);
            assertThat(List.of(loop.Topo_test(), line.Topo_test())).containsExactly(MPI.GRAPH, MPI.CART);
        }
    }

    private void particulars() {
        byte[] packed = new byte[WORLD.Pack_size(1, MPI.INT) + WORLD.Pack_size(1, MPI.DOUBLE)];
        WORLD.Pack(
                new double[] {0, 2.5}, 1, 1, MPI.DOUBLE, packed, WORLD.Pack(new int[] {1}, 0, 1, MPI.INT, packed, 0));
        WORLD.Bcast(packed, 0, packed.length, MPI.PACKED, 0);
        double[] pair = {0, rank};
        WORLD.Unpack(packed, 4, pair, 0, 1, MPI.DOUBLE);
        WORLD.Allreduce(pair, 0, pair, 0, 1, MPI.DOUBLE2, MPI.MAXLOC);
        assertThat(pair).containsExactly(2.5, 0);

        byte[] signed = {(byte) (rank == 0 ? 100 : -56)};
        WORLD.Allreduce(signed, 0, signed, 0, 1, MPI.BYTE, MPI.MAX);
        assertThat(signed).containsExactly(100);

        assertThatThrownBy(() -> WORLD.Send(new long[1], 0, 1, MPI.INT, 0, 0)).hasMessageContaining("needs int[]");
        assertThatThrownBy(() -> WORLD.Send(new int[1], 1, 1, MPI.INT, 0, 0)).isInstanceOf(MPIException.class);
        assertThatThrownBy(() -> WORLD.Send(new Object[] {new Object()}, 0, 1, MPI.OBJECT, next, 70))
                .hasMessageContaining("NotSerializable");
        assertThatThrownBy(() -> WORLD.Recv(new Object[1], 0, 1, MPI.OBJECT, previous, 70))
                .hasMessageContaining("could not serialize");
    }

    private void checkPicks(Datatype layout, int count, int... expected) {
        layout.Commit();
        check(
                expected,
                true,
                got -> WORLD.Sendrecv(
                        of(0, 1, 2, 3, 4, 5, 6),
                        1,
                        count,
                        layout,
                        next,
                        0,
                        got,
                        1,
                        expected.length,
                        type,
                        previous,
                        0));
    }

    /** The call writes from index 1, on the ranks that receive. */
    private void check(int[] expected, boolean receives, Consumer<Object> call) {
        Object got = of(new int[1 + expected.length]);
        call.accept(receives ? got : null);
        if (receives) assertThat(ints(got)).startsWith(0).endsWith(expected);
    }

    private Object of(int... values) {
        return type == MPI.INT ? values.clone() : Arrays.stream(values).boxed().toArray(Integer[]::new);
    }

    private static int[] ints(Object array) {
        return IntStream.range(0, Array.getLength(array))
                .map(index -> (Integer) Array.get(array, index))
                .toArray();
    }

    private static void runOnce(Prequest request) {
        request.Start();
        request.Wait();
    }
}
