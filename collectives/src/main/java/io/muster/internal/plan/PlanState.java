package io.muster.internal.plan;

/** What areas know of their plan. A {@link Plan} extends it, and does not hold it, to spare each run a load. */
abstract class PlanState {
    final Workspace workspace;
    boolean planning = true;
    boolean tiedToSizes;

    /** The number of runs that have ended. */
    long runs;

    PlanState(Workspace workspace) {
        this.workspace = workspace;
    }

    final int unitBytes() {
        sizesObserved();
        return workspace.operands().unitBytes();
    }

    final void sizesObserved() {
        tiedToSizes |= planning;
    }
}
