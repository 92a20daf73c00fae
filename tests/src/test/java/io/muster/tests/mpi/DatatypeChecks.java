package io.muster.tests.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Status;
import mpi.Struct;

/** Derived and predefined datatypes, packing, and the built-in ops. */
final class DatatypeChecks {
    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final int size = world.getSize();
    private final int next = (rank + 1) % size;
    private final int previous = (rank + size - 1) % size;

    DatatypeChecks() throws MPIException {}

    void run() throws MPIException {
        derived();
        backwards();
        structs();
        packing();
        ops();
    }

    private void derived() throws MPIException {
        Datatype indexed = Datatype.createIndexed(new int[] {2, 1}, new int[] {1, 4}, MPI.INT);
        assertThat(new int[] {indexed.getSize(), indexed.getLb(), indexed.getExtent()})
                .containsExactly(3, 1, 4);
        assertThat(pass(indexed, 2)).containsExactly(1, 2, 4, 5, 6, 8);
        Datatype column = Datatype.createVector(3, 1, 3, MPI.INT);
        assertThat(pass(Datatype.createResized(column, 0, Integer.BYTES), 2)).containsExactly(0, 3, 6, 1, 4, 7);
        assertThat(pass(Datatype.createContiguous(2, Datatype.createContiguous(2, MPI.INT)), 1))
                .containsExactly(0, 1, 2, 3);
    }

    private void backwards() throws MPIException {
        Datatype downwards = Datatype.createVector(3, 1, -2, MPI.INT);
        downwards.commit();
        IntBuffer from = MPI.newIntBuffer(6).put(new int[] {10, 11, 12, 13, 14, 15});
        int[] to = new int[5];
        world.sendRecv(MPI.slice(MPI.slice(from, 2), 3), 1, downwards, next, 0, to, 3, MPI.INT, previous, 0);
        assertThat(to).containsExactly(15, 13, 11, 0, 0);
        world.sendRecv(from, 3, MPI.INT, next, 0, MPI.slice(to, 4), 1, downwards, previous, 0);
        assertThat(to).containsExactly(12, 13, 11, 0, 10);
        assertThatThrownBy(() -> world.send(MPI.slice(from, 3), 1, downwards, next, 0))
                .hasFieldOrPropertyWithValue("errorClass", MPI.ERR_BUFFER);
    }

    /** Sends items of a type out of 0, 1, 2 and so on, and receives them as plain ints. */
    private int[] pass(Datatype type, int count) throws MPIException {
        type.commit();
        int[] got = new int[20];
        Status status = world.sendRecv(
                IntStream.range(0, 20).toArray(), count, type, next, 0, got, got.length, MPI.INT, previous, 0);
        assertThat(status.getCount(type)).isEqualTo(count);
        type.free();
        assertThat(type.isNull()).isTrue();
        return Arrays.copyOf(got, status.getCount(MPI.INT));
    }

    private void structs() throws MPIException {
        Particle particle = new Particle();
        ByteBuffer particles = MPI.newByteBuffer(2 * particle.getExtent());
        Particle.Fields second = particle.getData(particles, 1);
        second.set(rank, rank + 0.5);
        world.bcast(particles, 2, particle.getType(), size - 1);
        assertThat(second.toString()).isEqualTo((size - 1) + " " + (size - 0.5));
    }

    private void packing() throws MPIException {
        byte[] packed = new byte[world.packSize(2, MPI.INT) + world.packSize(1, MPI.DOUBLE)];
        int end = world.pack(new int[] {rank, 7}, 2, MPI.INT, packed, 0);
        end = world.pack(new double[] {2.5}, 1, MPI.DOUBLE, packed, end);
        world.sendRecvReplace(packed, end, MPI.PACKED, next, 0, previous, 0);
        int[] ints = new int[2];
        double[] doubles = new double[1];
        assertThat(world.unpack(packed, world.unpack(packed, 0, ints, 2, MPI.INT), doubles, 1, MPI.DOUBLE))
                .isEqualTo(end);
        assertThat(ints).containsExactly(previous, 7);
        assertThat(doubles).containsExactly(2.5);

        int[] tail = {0, 0, rank};
        world.bcast(MPI.slice(tail, 2), 1, MPI.INT, size - 1);
        assertThat(tail).containsExactly(0, 0, size - 1);
    }

    private void ops() throws MPIException {
        assertThat(reduced(1L << rank, MPI.BOR)).isEqualTo((1L << size) - 1);
        assertThat(reduced(1, MPI.BXOR)).isEqualTo(size % 2);
        assertThat(reduced(-rank, MPI.MIN)).isEqualTo(1 - size);
        assertThat(reduced(2, MPI.PROD)).isEqualTo(1L << size);

        boolean[] flags = {true, rank == 0};
        world.allReduce(flags, 2, MPI.BOOLEAN, MPI.LAND);
        assertThat(flags).containsExactly(true, size == 1);

        int[] pair = {-rank, rank};
        world.allReduce(pair, 1, MPI.INT2, MPI.MINLOC);
        assertThat(pair).containsExactly(1 - size, size - 1);

        ByteBuffer located = MPI.newByteBuffer(MPI.doubleInt.getExtent());
        DoubleInt.Data least = MPI.doubleInt.getData(located);
        least.putValue(rank == size - 1 ? Double.NaN : rank);
        least.putIndex(rank);
        world.allReduce(located, 1, MPI.DOUBLE_INT, MPI.MINLOC);
        assertThat(least.getValue()).isNaN();
        assertThat(least.getIndex()).isEqualTo(size - 1);

        double[] imaginaryUnit = {0, 1};
        world.allReduce(imaginaryUnit, 1, MPI.DOUBLE_COMPLEX, MPI.PROD);
        assertThat(Math.round(DoubleComplex.get(imaginaryUnit).getReal()))
                .isEqualTo(Math.round(Math.cos(size * Math.PI / 2)));
    }

    /** Through a byte buffer, which may carry any datatype. */
    private long reduced(long value, Op op) throws MPIException {
        ByteBuffer bytes = MPI.newByteBuffer(Long.BYTES).putLong(value);
        world.allReduce(bytes, 1, MPI.LONG, op);
        return bytes.getLong(0);
    }

    private static final class Particle extends Struct {
        private final int id = addInt();
        private final int position = addDouble(3);

        @Override
        protected Fields newData() {
            return new Fields();
        }

        final class Fields extends Struct.Data {
            void set(int number, double height) {
                putInt(id, number);
                putDouble(position, 2, height);
            }

            @Override
            public String toString() {
                return getInt(id) + " " + getDouble(position, 2);
            }
        }
    }
}
