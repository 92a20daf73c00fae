package io.muster.internal.health;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One wait, with what the {@link Watchdog} remembers of it. It can be used again. */
public class WatchedWait {
    static final int NOBODY = -1;

    private @Nullable Waitable waitable;

    long start;
    long movesAtLastAudit;
    int closerAtLastAudit;
    int auditsSinceClose;

    public final void begin(Waitable operation, long now) {
        waitable = operation;
        start = now;
        movesAtLastAudit = -1;
        closerAtLastAudit = NOBODY;
    }

    /** Turns to another operation, as a loop of tests does, and goes on. */
    final void turnTo(Waitable operation) {
        waitable = operation;
    }

    public final Waitable waitable() {
        return Objects.requireNonNull(waitable);
    }
}
