package io.muster.internal.engine;

import io.muster.internal.os.IoVec;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Operands;
import io.muster.internal.plan.Recipe;
import io.muster.internal.reduce.Element;
import io.muster.internal.reduce.Operator;
import io.muster.internal.reduce.Reduction;
import io.muster.spi.Collective;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** One collective call. Fill its {@link #operands}, then {@link #describe} it; once done, it can be used again. */
public final class Call extends Operation {
    private final Team team;
    private final Operands operands = new Operands();
    private final Facts facts;
    private final IntToLongFunction blockBytes = block -> blocks().length(block);

    private @Nullable Reduction reduction;
    private boolean forUser;
    private int root;
    private boolean inPlace;
    private long signature;
    private long kind;
    private long sizeDigest;
    private boolean choiceFinal;
    private boolean done = true;

    /** For a call that waits in its communicator's queue. */
    private @Nullable Recipe recipe;

    private @Nullable IllegalArgumentException refusal;

    public Call(Team team) {
        this.team = team;
        facts = new Facts(team.topology());
        facts.derived = team.isDerived();
    }

    public Operands operands() {
        return operands;
    }

    /**
     * Says what the call is, once the operands are in place.
     *
     * @param element null where ranks need not agree on one
     */
    public void describe(
            Collective collective,
            Purpose purpose,
            int callRoot,
            @Nullable Element element,
            @Nullable Reduction op,
            boolean isInPlace) {
        // References are stored only when they change, since the collector's write barrier can cost a fence.
        if (facts.collective != collective) {
            facts.collective = collective;
        }
        if (reduction != op) {
            useOp(op);
        }
        int unit = op != null ? op.recordBytes() : element != null ? element.bytes() : 1;
        operands.unitBytes(unit);
        facts.unitBytes = unit;
        facts.leftFold = op != null && element != null && element.isFloatingPoint() && team.isReproducible();
        facts.inPlace = isInPlace && !collective.isRooted();
        facts.measure(operands.input().bytes(), operands.output().bytes(), team.size(), blockBytes);
        forUser = purpose == Purpose.USER;
        root = callRoot;
        inPlace = isInPlace;
        signature = Signature.of(collective, purpose, callRoot, element, op == null ? null : op.operator(), unit);
        kind = kindOf(signature, isInPlace, facts.commutative);
        sizeDigest = collective == Collective.ALLGATHERV || collective == Collective.REDUCE_SCATTER
                ? digestOfBlocks()
                : facts.bytes;
    }

    static long kindOf(long signature, boolean inPlace, boolean commutative) {
        return signature << 2 | (inPlace ? 2 : 0) | (commutative ? 1 : 0);
    }

    /** Describes this as the same call as another, made only to be timed and never in place. */
    void describeAsTrialOf(Call real) {
        describe(
                real.facts.collective,
                Purpose.TUNING,
                real.root,
                Signature.elementOf(real.signature),
                real.reduction,
                false);
        facts.call = real.facts.call;
        facts.board = true;
    }

    @Override
    public boolean isDone() {
        return done;
    }

    @Override
    public Team team() {
        return team;
    }

    /** All ranks refuse alike, when a forced algorithm needs a board and the communicator turns out to get none. */
    @Override
    void checkRan() {
        IllegalArgumentException reason = refusal;
        if (reason != null) {
            refusal = null;
            throw reason;
        }
    }

    Facts facts() {
        return facts;
    }

    Reduction reduction() {
        return Objects.requireNonNull(reduction);
    }

    boolean isForUser() {
        return forUser;
    }

    int root() {
        return root;
    }

    boolean isInPlace() {
        return inPlace;
    }

    long signature() {
        return signature;
    }

    /** What every rank has alike. Where counts vary, a rank with nothing to move need not know the type. */
    long agreedSignature() {
        Collective collective = facts.collective;
        boolean countsVary = collective == Collective.ALLTOALLV
                || collective == Collective.GATHERV
                || collective == Collective.SCATTERV
                || collective == Collective.ALLGATHERV;
        return countsVary ? Signature.withoutType(signature) : signature;
    }

    /** The sizes that all ranks know, as one word. */
    long sizeDigest() {
        return sizeDigest;
    }

    /** The signature, and what else an algorithm and its plan depend on apart from sizes. */
    long kind() {
        return kind;
    }

    /** Whether all later calls of this kind and size will get the algorithm that was just chosen. */
    boolean isChoiceFinal() {
        return choiceFinal;
    }

    void choiceIsFinal(boolean isFinal) {
        choiceFinal = isFinal;
    }

    void enqueue(Recipe chosen) {
        recipe = chosen;
        done = false;
    }

    Recipe recipe() {
        return Objects.requireNonNull(recipe);
    }

    void finish() {
        done = true;
    }

    void refuse(IllegalArgumentException reason) {
        refusal = reason;
    }

    @Override
    void addAwaited(BitSet ranks) {
        team.addAwaited(ranks);
    }

    @Override
    boolean awaitsAnyone() {
        return false;
    }

    @Override
    String describe() {
        return team.describeCurrentCall();
    }

    private void useOp(@Nullable Reduction op) {
        reduction = op;
        facts.commutative = op == null || op.isCommutative();
        facts.builtInOp = op == null || op.operator() != Operator.USER;
        facts.op = op == null ? "" : op.operator().name();
    }

    private long digestOfBlocks() {
        // Mixed first, or the total and the first length could cancel out.
        long digest = Signature.chain(0, facts.bytes);
        for (int block = 0; block < team.size(); block++) {
            digest = Signature.chain(digest, blocks().length(block));
        }
        return digest;
    }

    private IoVec blocks() {
        return facts.collective == Collective.ALLGATHERV ? operands.output() : operands.input();
    }
}
