package io.muster.internal.lab.model;

import java.util.List;

/** Watches the ranks of a {@link World}. Each event is told before its data moves; a check throws a {@link Fault}. */
public interface Observer {
    /** A rank has its operands and is about to plan, or to run the plan that it has kept. */
    default void entered(ModelCall call, Rank rank) {}

    default void posted(PostedTransfer transfer) {}

    default void matched(PostedTransfer send, PostedTransfer receive) {}

    /** A rank has waited for these transfers of its own and has seen them end. */
    default void awaited(int rank, List<PostedTransfer> transfers) {}

    /** Bytes that are already in their place have been left out. */
    default void copied(int rank, Ranges from, Ranges to) {}

    /** The model moves no data for a reduction. */
    default void reduced(int rank, Ranges left, Ranges right, Ranges target) {}

    default void touched(Rank rank, long[] notes, int index, boolean writing) {}

    /** All members of a node have reached a board step. The model moves no data for a fold. */
    default void exchanged(BoardExchange exchange) {}
}
