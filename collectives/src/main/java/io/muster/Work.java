package io.muster;

import io.muster.internal.engine.Operation;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a request does at each start.
 *
 * @param second the same as the first, but for a sendrecv
 * @param check checks the arguments as they are now, and sends nothing
 * @param end judges the outcome, and gives the status of a receive
 * @param spans the memory in use from start to end
 */
record Work(
        Operation first,
        Operation second,
        Runnable check,
        Runnable start,
        Supplier<@Nullable Status> end,
        Span... spans) {
    boolean isDone() {
        return first.isDone() && second.isDone();
    }

    /** The operation to wait for next. */
    Operation pending() {
        return first.isDone() ? second : first;
    }
}
