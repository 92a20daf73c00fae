package io.muster.internal.shm.status;

/** Where a rank stands with its group. */
public enum Presence {
    ABSENT,
    JOINING,
    LIVE,
    CLOSED,
    /** Gone without closing. */
    DEAD;

    public boolean isGone() {
        return this == CLOSED || this == DEAD;
    }
}
