package io.muster.internal.engine;

import java.util.BitSet;
import java.util.List;

/** Ends with the first of some operations of one join. */
public final class AnyOf extends Operation {
    private final List<? extends Operation> operations;

    /** There must be at least one. */
    public AnyOf(List<? extends Operation> operations) {
        this.operations = operations;
    }

    /** The index of the first that has ended, or -1. */
    public int firstDone() {
        for (int index = 0; index < operations.size(); index++) {
            if (operations.get(index).isDone()) {
                return index;
            }
        }
        return -1;
    }

    @Override
    public boolean isDone() {
        return firstDone() >= 0;
    }

    @Override
    public Team team() {
        return operations.get(0).team();
    }

    @Override
    void checkRan() {
        operations.get(firstDone()).checkRan();
    }

    @Override
    void addAwaited(BitSet ranks) {
        for (int index = 0; index < operations.size(); index++) {
            operations.get(index).addAwaited(ranks);
        }
    }

    @Override
    boolean awaitsAnyone() {
        return true;
    }

    @Override
    String describe() {
        String first = operations.get(0).describe();
        return operations.size() == 1 ? first : first + " or any of " + (operations.size() - 1) + " other requests";
    }
}
