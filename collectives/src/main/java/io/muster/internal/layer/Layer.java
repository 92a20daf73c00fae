package io.muster.internal.layer;

import io.muster.internal.comm.CommState;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A communicator from the inside. Its package-private method {@code layer} gives one. */
public interface Layer {
    CommState state();

    /** A new communicator of the same ranks, which all must ask for in the same order. It needs the gate. */
    CommState openChannel();

    /**
     * A span of bytes over this memory, which closes with the join at the latest. {@code release} runs once it is
     * closed and no call uses it: on any thread, and perhaps in the middle of the engine's work.
     */
    AutoCloseable lend(MemoryRange memory, boolean readOnly, Runnable release);

    /** Whether a call in flight uses a span from {@link #lend}. It needs the gate. */
    boolean isInUse(AutoCloseable span);

    /** Probes and starts a receive in one step, as a request and a span of bytes. Null only if it must not wait. */
    @Nullable
    Claim<?, ?> claim(int source, int tag, boolean waits);

    /** A subset that pairs only with those of the same tag, which is 0 or more. */
    AutoCloseable taggedSubset(int tag, int[] ranks);

    /** The public exception for what was thrown inside the gate. An error fails the group, and is thrown on. */
    RuntimeException translate(Throwable thrown);

    /** The join's one object of a class. */
    <T> T perJoin(Class<T> type, Supplier<T> factory);
}
