package io.muster.internal.reduce;

import io.muster.internal.shm.board.Reducer;

/** An op bound to an element type. An instance may hold working arrays, so it serves one thread at a time. */
public interface Reduction extends Reducer {
    Operator operator();

    boolean isCommutative();
}
