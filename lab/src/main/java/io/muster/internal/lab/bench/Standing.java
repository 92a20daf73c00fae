package io.muster.internal.lab.bench;

/** Where a contender stands among those at its point. */
public enum Standing {
    /** Every other contender is behind. */
    BEST,
    /** Not shown to be slower than any other, and not alone in that. */
    TIED,
    /** Shown to be slower than another. */
    BEHIND;

    @Override
    public String toString() {
        return Workload.word(this);
    }
}
