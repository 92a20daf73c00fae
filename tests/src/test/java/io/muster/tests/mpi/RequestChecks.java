package io.muster.tests.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.IntBuffer;
import mpi.Comm;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;

/** Send modes, probes, the wait and test families, and what a communicator carries. */
final class RequestChecks {
    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final int next = (rank + 1) % world.getSize();
    private final int previous = (rank + world.getSize() - 1) % world.getSize();

    RequestChecks() throws MPIException {}

    void run() throws MPIException {
        modes();
        waitsAndTests();
        probes();
        baggage();
    }

    private void modes() throws MPIException {
        IntBuffer out = MPI.newIntBuffer(1).put(rank);
        Request[] receives = receives(6);
        world.barrier();
        world.send(out, 1, MPI.INT, next, 0);
        world.sSend(out, 1, MPI.INT, next, 1);
        world.rSend(out, 1, MPI.INT, next, 2);
        Request.waitAll(new Request[] {
            world.iSend(out, 1, MPI.INT, next, 3),
            world.isSend(out, 1, MPI.INT, next, 4),
            world.irSend(out, 1, MPI.INT, next, 5)
        });
        Status[] statuses = Request.waitAllStatus(receives);
        assertThat(statuses).extracting(Status::getTag).containsExactly(0, 1, 2, 3, 4, 5);
        assertThat(statuses).extracting(Status::getSource).containsOnly(previous);
        assertThat(receives).allMatch(Request::isNull);
    }

    private void waitsAndTests() throws MPIException {
        Request[] receives = receives(4);
        assertThat(Request.testAny(receives)).isEqualTo(MPI.UNDEFINED);
        assertThat(Request.testAll(receives)).isFalse();
        assertThat(Request.testSome(receives)).isEmpty();
        assertThat(receives[0].testStatus()).isNull();
        release(2);
        assertThat(Request.waitSome(receives)).containsExactly(2);
        release(1);
        assertThat(Request.waitAnyStatus(receives).getIndex()).isEqualTo(1);
        release(3);
        while (!receives[3].test()) {
            Thread.yield();
        }
        release(0);
        while (!Request.testAll(receives)) {
            Thread.yield();
        }
        assertThat(Request.waitAny(receives)).isEqualTo(MPI.UNDEFINED);
    }

    private void probes() throws MPIException {
        assertThat(world.iProbe(MPI.ANY_SOURCE, 77)).isNull();
        release(77);
        Status status = world.probe(MPI.ANY_SOURCE, 77);
        assertThat(new int[] {status.getSource(), status.getCount(MPI.INT)}).containsExactly(previous, 1);
        world.recv(new int[1], 1, MPI.INT, previous, 77);

        world.send(new int[1], 1, MPI.INT, MPI.PROC_NULL, 0);
        Status nothing = world.recv(new int[1], 1, MPI.INT, MPI.PROC_NULL, 0);
        assertThat(new int[] {nothing.getSource(), nothing.getTag(), nothing.getCount(MPI.INT)})
                .containsExactly(MPI.PROC_NULL, MPI.ANY_TAG, 0);
    }

    private void baggage() throws MPIException {
        int key = Comm.createKeyval();
        world.setAttr(key, "kept");
        assertThat(world.getAttr(key)).isEqualTo("kept");
        world.deleteAttr(key);
        assertThat(world.getAttr(key)).isNull();
        assertThat((Integer) world.getAttr(MPI.TAG_UB)).isGreaterThanOrEqualTo(32767);

        assertThat(MPI.INFO_ENV.get("maxprocs")).isEqualTo(String.valueOf(world.getSize()));
        assertThat(MPI.INFO_ENV.get("host")).isEqualTo(MPI.getProcessorName());

        Info info = new Info();
        info.set("colour", "red");
        assertThat(info.dup().get("colour")).isEqualTo("red");
        assertThat(world.splitType(Comm.TYPE_SHARED, 0, info).getSize())
                .isEqualTo(world.getSize() / Integer.getInteger("muster.num-cliques"));
    }

    private Request[] receives(int tags) throws MPIException {
        Request[] receives = new Request[tags];
        for (int tag = 0; tag < tags; tag++) {
            receives[tag] = world.iRecv(MPI.newIntBuffer(1), 1, MPI.INT, previous, tag);
        }
        return receives;
    }

    /** Sends one message, once all ranks have seen what they should before it. */
    private void release(int tag) throws MPIException {
        world.barrier();
        world.send(new int[1], 1, MPI.INT, next, tag);
    }
}
