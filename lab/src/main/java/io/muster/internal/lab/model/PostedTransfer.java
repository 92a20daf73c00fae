package io.muster.internal.lab.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A send or receive that a rank has started. It is in flight until that rank has seen it end. */
public final class PostedTransfer {
    private final int rank;
    private final int peer;
    private final boolean send;
    private final boolean upTo;
    private final Ranges ranges;
    private final int blocks;

    /** The next of the transfers that wait for a match between the same two ranks, in a circle. */
    PostedTransfer next = this;

    /** The channel, which lets go of this transfer once it has been awaited. */
    Rank.@Nullable Slot slot;

    boolean matched;
    boolean awaited;

    private @Nullable Object memo;

    PostedTransfer(int rank, int peer, boolean send, boolean upTo, Ranges ranges, int blocks) {
        this.rank = rank;
        this.peer = peer;
        this.send = send;
        this.upTo = upTo;
        this.ranges = ranges;
        this.blocks = blocks;
    }

    public int rank() {
        return rank;
    }

    public int peer() {
        return peer;
    }

    public boolean isSend() {
        return send;
    }

    public Ranges ranges() {
        return ranges;
    }

    public int blocks() {
        return blocks;
    }

    /** Lets the observer keep something with this transfer. */
    public void remember(Object value) {
        memo = value;
    }

    public <T> T recall(Class<T> type) {
        return type.cast(Objects.requireNonNull(memo));
    }

    boolean accepts(long bytes) {
        return upTo ? bytes <= ranges.bytes() : bytes == ranges.bytes();
    }

    @Override
    public String toString() {
        String bytes = (upTo ? "up to " : "") + Plurals.count(ranges.bytes(), "byte");
        return send ? "send of " + bytes + " to rank " + peer : "receive of " + bytes + " from rank " + peer;
    }
}
