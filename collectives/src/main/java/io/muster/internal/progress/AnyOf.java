package io.muster.internal.progress;

import io.muster.internal.health.RankGroup;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** Ends with the first of some operations of one join. */
public final class AnyOf extends Operation {
    private final List<Operation> operations;

    /** There must be at least one. */
    public AnyOf(List<Operation> operations) {
        super(Set.of());
        this.operations = operations;
    }

    @Override
    public boolean isDone() {
        for (int index = 0; index < operations.size(); index++) {
            if (operations.get(index).isDone()) {
                return true;
            }
        }
        return false;
    }

    @Override
    void countWaiters(int change) {
        for (int index = 0; index < operations.size(); index++) {
            operations.get(index).countWaiters(change);
        }
    }

    @Override
    public boolean isEndedByClosing(RankGroup closed) {
        return operations.stream().allMatch(operation -> operation.isEndedByClosing(closed));
    }

    @Override
    public RankGroup group() {
        return operations.get(0).group();
    }

    @Override
    public long stalledCall() {
        return 0;
    }

    @Override
    public void addAwaited(BitSet ranks) {
        for (int index = 0; index < operations.size(); index++) {
            operations.get(index).addAwaited(ranks);
        }
    }

    @Override
    public boolean awaitsAnyone() {
        return true;
    }

    @Override
    protected String waitName() {
        return "awaitAny";
    }

    @Override
    public String describe() {
        String first = operations.get(0).describe();
        return operations.size() == 1 ? first : first + " or any of " + (operations.size() - 1) + " other requests";
    }
}
