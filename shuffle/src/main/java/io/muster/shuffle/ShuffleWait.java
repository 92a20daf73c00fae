package io.muster.shuffle;

import io.muster.internal.health.RankGroup;
import io.muster.internal.progress.Operation;
import java.util.BitSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/** A thread's wait in a shuffle, as the engine and its watchdog see it. */
final class ShuffleWait extends Operation {
    private final RankGroup group;
    private final BooleanSupplier isOver;
    private final IntPredicate needs;
    private final Supplier<String> description;

    /** {@code needs} tells which ranks of the group must not close or die meanwhile. */
    ShuffleWait(RankGroup group, BooleanSupplier isOver, IntPredicate needs, Supplier<String> description) {
        super(Set.of());
        this.group = group;
        this.isOver = isOver;
        this.needs = needs;
        this.description = description;
    }

    ShuffleWait orUntil(BooleanSupplier other) {
        return new ShuffleWait(group, () -> isDone() || other.getAsBoolean(), needs, description);
    }

    @Override
    public RankGroup group() {
        return group;
    }

    @Override
    public long stalledCall() {
        return 0;
    }

    @Override
    public void addAwaited(BitSet ranks) {
        for (int rank = 0; rank < group.size(); rank++) {
            if (needs.test(rank)) {
                ranks.set(group.worldRankOf(rank));
            }
        }
    }

    @Override
    public boolean awaitsAnyone() {
        return false;
    }

    @Override
    public boolean isDone() {
        return isOver.getAsBoolean();
    }

    @Override
    protected String waitName() {
        return "shuffle";
    }

    @Override
    public String describe() {
        return description.get();
    }

    @Override
    protected boolean isProbe() {
        return true;
    }
}
