package io.muster.shuffle;

import io.muster.Span;

/** One received record, read in place. It counts against its sender's budget until it is closed. */
public final class Batch implements AutoCloseable {
    private final int source;
    private final int partition;
    private final Span data;
    private final Span whole;
    private final Runnable tellSender;

    Batch(int source, int partition, Span data, Runnable tellSender) {
        this.source = source;
        this.partition = partition;
        this.tellSender = tellSender;
        whole = data;
        // Closing a slice does nothing, so only this class can end the loan.
        this.data = data.slice(0, data.count());
    }

    /** The rank that wrote it. */
    public int source() {
        return source;
    }

    /** The partition that it was written to. */
    public int partition() {
        return partition;
    }

    /**
     * Its bytes: read-only, and valid until the batch or the joined communicator is closed. They are 64-byte aligned if
     * they were {@linkplain ShuffleWriter#reserve reserved}, and 8-byte aligned if not.
     */
    public Span data() {
        return data;
    }

    /**
     * Gives the memory back to its sender. Any thread may call it, even after the shuffle is closed. Closing again does
     * nothing.
     */
    @Override
    public void close() {
        if (whole.isOpen()) {
            whole.close();
            tellSender.run();
        }
    }
}
