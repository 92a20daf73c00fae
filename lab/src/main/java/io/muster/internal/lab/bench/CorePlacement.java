package io.muster.internal.lab.bench;

/** How the cores of two ranks were placed. A hypervisor may change that at any time, and every figure with it. */
public enum CorePlacement {
    /** They share a cache. */
    NEAR,
    FAR,
    /** Not probed, as there are not exactly two ranks on two cores of one machine. */
    ANY,
    /** The placement changed during the measurement. */
    MIXED;

    private static final double FAR_HOP_NANOS = 150;

    public static CorePlacement of(Round round) {
        double hop = round.hopNanos();
        if (hop <= 0) {
            return hop == 0 ? ANY : MIXED;
        }
        return hop > FAR_HOP_NANOS ? FAR : NEAR;
    }

    @Override
    public String toString() {
        return Workload.word(this);
    }
}
