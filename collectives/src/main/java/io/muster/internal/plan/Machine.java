package io.muster.internal.plan;

import java.util.BitSet;

/** What a plan runs on: a real rank, the checker or the simulator. Ranks are those of the communicator. */
public interface Machine extends Workspace {
    /** A slot for one transfer at a time. Each send or receive step owns one. */
    Channel newChannel();

    /** Whether every transfer started in this call has ended. */
    boolean isSettled();

    /** A rank whose next message of this call has been sent and not yet asked for, or -1. */
    int nextArrival(BitSet candidates);

    void copy(Area from, Area to);

    void reduce(Area left, Area right, Area target);

    /** Takes a board step as far as it goes; true once it has ended. {@code starting} is set on the first try. */
    boolean advance(BoardStep step, boolean starting);

    /** The same for a step along a tree. */
    boolean advance(TreeStep step, boolean starting);

    /** One transfer at a time. */
    interface Channel {
        void send(int peer, Area data);

        /** With {@code upTo}, a shorter message is accepted too, and fills the front. */
        void receive(int peer, Area data, boolean upTo);

        /** Whether the last transfer has ended; true before the first. */
        boolean isDone();
    }
}
