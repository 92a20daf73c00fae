package io.muster.internal.engine;

import static io.muster.spi.Collective.ALLGATHER;
import static io.muster.spi.Collective.ALLREDUCE;
import static io.muster.spi.Collective.ALLTOALL;
import static io.muster.spi.Collective.ALLTOALLV;
import static io.muster.spi.Collective.BARRIER;
import static io.muster.spi.Collective.BCAST;

import io.muster.internal.os.IoVec;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.reduce.Element;
import io.muster.internal.reduce.Reduction;
import io.muster.internal.shm.board.ShortCalls;
import io.muster.internal.shm.status.RankRecord;
import io.muster.spi.Collective;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A shorter way for the user's short blocking calls. It serves a call like a recent one whose plan was one plain step
 * on the board, and fills in a {@link Call} only if that step stalls.
 *
 * <p>The arguments must be valid. Each method returns false, having done nothing, if it cannot serve the call.
 */
public final class Express {
    public static final long MOST_BYTES = ShortCalls.MOST_BYTES;

    private static final int NO_ROOT = 0;

    private final Team team;
    private final Session session;
    private final RankRecord record;
    private final Habits habits;
    private final Journal journal;
    private final Call call;
    private final IoVec inputs;
    private final IoVec outputs;
    private final Waiter waiter;
    private final UnaryOperator<RuntimeException> translation;

    /** The translation turns what the engine throws into what the caller should get. */
    public Express(Team team, UnaryOperator<RuntimeException> translation) {
        this.team = team;
        this.translation = translation;
        session = team.session();
        record = session.record();
        habits = team.habits();
        journal = team.journal();
        call = team.blockingCall();
        inputs = call.operands().input();
        outputs = call.operands().output();
        waiter = session.waiter();
    }

    /** Whether a plan of this one step does what the method for the call's collective does here. */
    static boolean serves(Call call, BoardStep.@Nullable Pattern step) {
        Collective collective = call.facts().collective;
        return step != null
                && call.team().topology().nodes() == 1
                && step.writer() == (collective == BCAST ? call.root() : BoardStep.ALL)
                && step.reader() == BoardStep.ALL
                && step.personal() == (collective == ALLTOALL || collective == ALLTOALLV)
                && step.reading() == (collective == ALLREDUCE ? BoardStep.Reading.FOLD : BoardStep.Reading.COPY);
    }

    public boolean barrier() {
        ShortCalls board = begin(Signature.of(BARRIER, Purpose.USER, NO_ROOT, null, null, 1), false, 0);
        if (board == null) {
            return false;
        }
        try {
            if (!board.barrier(journal.stamp(), waiter.pollsOfOneStep())) {
                inputs.clear();
                outputs.clear();
                complete(BARRIER, NO_ROOT, null, null, false);
            }
        } catch (RuntimeException | Error e) {
            throw fail(e);
        }
        return leave();
    }

    public boolean bcast(Element element, int root, @Nullable Object base, long address, long bytes) {
        ShortCalls board = begin(signatureOf(BCAST, root, element), false, bytes);
        if (board == null) {
            return false;
        }
        try {
            if (board.bcast(root, base, address, bytes, journal.stamp(), waiter.pollsOfOneStep())) {
                record.addBytesMoved(bytes);
            } else {
                inputs.clear();
                outputs.clear().add(base, address, bytes);
                complete(BCAST, root, element, null, false);
            }
        } catch (RuntimeException | Error e) {
            throw fail(e);
        }
        return leave();
    }

    /** Input and output lie apart. */
    public boolean allgather(
            Element element,
            @Nullable Object inputBase,
            long input,
            @Nullable Object outputBase,
            long output,
            long bytes) {
        ShortCalls board = begin(signatureOf(ALLGATHER, NO_ROOT, element), false, bytes);
        if (board == null) {
            return false;
        }
        try {
            if (board.allgather(
                    inputBase, input, outputBase, output, bytes, journal.stamp(), waiter.pollsOfOneStep())) {
                record.addBytesMoved(bytes + bytes * team.size());
            } else {
                inputs.clear().add(inputBase, input, bytes);
                outputs.setEqualBlocks(outputBase, output, bytes, team.size());
                complete(ALLGATHER, NO_ROOT, element, null, false);
            }
        } catch (RuntimeException | Error e) {
            throw fail(e);
        }
        return leave();
    }

    /**
     * An alltoall or alltoallv whose operands are those of the blocking call, and lie apart.
     *
     * @param bytes of one block, or unknown if they vary
     */
    public boolean alltoall(Collective collective, Element element, long bytes) {
        ShortCalls board = begin(signatureOf(collective, NO_ROOT, element), false, bytes);
        if (board == null) {
            return false;
        }
        try {
            if (board.alltoall(inputs, outputs, journal.stamp(), waiter.pollsOfOneStep())) {
                endListed();
            } else {
                complete(collective, NO_ROOT, element, null, false);
            }
        } catch (RuntimeException | Error e) {
            throw fail(e);
        }
        return leave();
    }

    /** The op must be built in: the user's own may throw. */
    public boolean allreduce(
            Element element,
            Reduction op,
            @Nullable Object inputBase,
            long input,
            @Nullable Object outputBase,
            long output,
            long bytes) {
        boolean inPlace = input == output && inputBase == outputBase;
        long signature = Signature.of(ALLREDUCE, Purpose.USER, NO_ROOT, element, op.operator(), op.recordBytes());
        ShortCalls board = begin(signature, inPlace, bytes);
        if (board == null) {
            return false;
        }
        try {
            if (board.allreduce(
                    inputBase, input, outputBase, output, bytes, op, journal.stamp(), waiter.pollsOfOneStep())) {
                record.addBytesMoved(2 * bytes);
            } else {
                inputs.clear().add(inputBase, input, bytes);
                outputs.clear().add(outputBase, output, bytes);
                complete(ALLREDUCE, NO_ROOT, element, op, inPlace);
            }
        } catch (RuntimeException | Error e) {
            throw fail(e);
        }
        return leave();
    }

    private static long signatureOf(Collective collective, int root, Element element) {
        return Signature.of(collective, Purpose.USER, root, element, null, element.bytes());
    }

    private @Nullable ShortCalls begin(long signature, boolean inPlace, long bytes) {
        Habits.Habit habit = habits.find(Call.kindOf(signature, inPlace, true), bytes);
        if (habit == null || habit.board == null || !team.tryEnter()) {
            return null;
        }
        try {
            journal.add(habit, signature, bytes);
        } catch (RuntimeException | Error e) {
            throw fail(e);
        }
        return habit.board;
    }

    private void endListed() {
        long moved = inputs.bytes() + outputs.bytes();
        record.addBytesMoved(moved);
        if (moved >= Executor.FORGET_FROM_BYTES) {
            inputs.forget();
            outputs.forget();
        }
    }

    /** Hands a stalled call to the executor, so that long waits and mismatches have one home. */
    private void complete(
            Collective collective, int root, @Nullable Element element, @Nullable Reduction op, boolean inPlace) {
        call.describe(collective, Purpose.USER, root, element, op, inPlace);
        call.facts().call = journal.calls();
        team.complete(call, Objects.requireNonNull(habits.find(call.kind(), call.sizeDigest())).entry, 0);
    }

    private RuntimeException fail(Throwable thrown) {
        return translation.apply(session.failWith(thrown));
    }

    private boolean leave() {
        try {
            session.leave();
            return true;
        } catch (Failure e) {
            throw translation.apply(e);
        }
    }
}
