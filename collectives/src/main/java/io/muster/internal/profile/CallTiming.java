package io.muster.internal.profile;

/** What is known so far of a call that did not end at once. It can be used again. */
public final class CallTiming {
    public static final int NO_RANK = -1;

    boolean open;
    int kind;
    long bytes;
    long start;
    long event;

    /** The time inside Muster, which for a request leaves out what lies between its start and its await. */
    long nanos;

    long lateNanos;

    /** The rank that was seen to be late last, and so held the call up the longest. */
    int lateRank;

    public boolean isOpen() {
        return open;
    }

    public void addTime(long elapsed) {
        nanos += elapsed;
    }
}
