package io.muster.spi;

import java.util.function.Consumer;
import java.util.function.IntToLongFunction;

/**
 * Collects the steps of one rank's part in a collective. Nothing moves while planning.
 *
 * <p>Transfers between two ranks match in the order in which each side starts them, and must agree in size. A send may
 * not end before its receive has started. A plan awaits all its transfers at its end.
 *
 * <p>In a call in place, the smaller of input and output is this rank's part of the larger, or both are the same. The
 * alltoall and reduce_scatter families are spared that: their input is then a copy.
 */
public interface PlanBuilder {
    /** The rank whose plan this is. */
    int rank();

    /** The number of ranks. */
    int size();

    /** The root, or 0 for a collective without one. */
    int root();

    /** The caller's input; {@link Collective} tells its blocks. */
    Slice input();

    /** The caller's output. */
    Slice output();

    /** Working memory with the blocks of another slice. */
    Slice scratchLike(Slice shape);

    /** Working memory whose block sizes are worked out when a step first uses it. */
    Slice scratch(int blocks, IntToLongFunction bytesOfBlock);

    /** Room for some numbers, each of which is a block. */
    Notes notes(int count);

    /** A slice that has these slices as its blocks. */
    Slice join(Slice... blocks);

    /** A slice of no bytes, to send as a signal. */
    Slice nothing();

    /** Starts a send. The peer counts round, so {@code rank() + 1} is right on the last rank too. */
    Transfer send(int peer, Slice data);

    /** Starts a receive. The peer counts round. */
    Transfer receive(int peer, Slice data);

    /** Waits for every transfer started so far. */
    void await();

    /** Copies; nothing happens where source and target are the same memory. */
    void copy(Slice from, Slice to);

    /** Sets {@code target = left op right}. The target may be either operand. */
    void reduce(Slice left, Slice right, Slice target);

    /** Runs an action each time the plan gets here, to read and write {@link Notes}. */
    void compute(Runnable action);

    /** Repeats the steps that {@code body} adds for each segment of about {@code segmentBytes}; at least once. */
    void forEachSegment(Slice data, long segmentBytes, Consumer<Segment> body);

    /**
     * The steps that go through shared memory. The algorithm's {@linkplain Algorithm#restrictions restrictions} must
     * include {@code one_node} and {@code shared_memory}.
     *
     * @throws UnsupportedOperationException if this builder is not one of Muster's
     */
    default SharedMemorySteps sharedMemory() {
        throw new UnsupportedOperationException(getClass().getName() + " has no shared-memory steps.");
    }
}
