package io.muster.internal.call;

import io.muster.internal.health.Purpose;
import io.muster.internal.health.RankGroup;
import io.muster.internal.progress.Executor;
import io.muster.internal.progress.Operation;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One collective call, of any style. Once done, it can be used again. */
public final class Call extends Operation {
    final CallDescriptor descriptor;
    private final RankGroup group;
    private final CallLog log;
    private final Executor executor;

    private boolean done = true;

    /** Set while the call is in its communicator's queue. */
    long number;

    private @Nullable PreparedCall prepared;
    private @Nullable IllegalArgumentException refusal;

    Call(RankGroup group, CallLog log, Executor executor, JoinContext join) {
        super(join.engine().holding());
        this.group = group;
        this.log = log;
        this.executor = executor;
        descriptor = new CallDescriptor(group, join.reproducible());
    }

    @Override
    public boolean isDone() {
        return done;
    }

    @Override
    public RankGroup group() {
        return group;
    }

    @Override
    public long stalledCall() {
        return log.currentNumber();
    }

    @Override
    public void addAwaited(BitSet ranks) {
        executor.addAwaited(ranks);
    }

    @Override
    public boolean awaitsAnyone() {
        return false;
    }

    @Override
    public boolean isEndedByClosing(RankGroup closed) {
        return group.equals(closed) && !descriptor.isFor(Purpose.CLOSE_VIEW);
    }

    @Override
    public String describe() {
        return log.describeCurrent();
    }

    /** All ranks refuse alike, when a forced algorithm needs a board and the communicator turns out to get none. */
    void checkRan() {
        if (refusal != null) {
            throw refusal;
        }
    }

    PreparedCall prepared() {
        return Objects.requireNonNull(prepared);
    }

    void stall(long callNumber, PreparedCall preparedCall) {
        number = callNumber;
        prepared = preparedCall;
        refusal = null;
        done = false;
    }

    void refuse(IllegalArgumentException reason) {
        refusal = reason;
    }

    void finish() {
        done = true;
        dropOperands();
    }
}
