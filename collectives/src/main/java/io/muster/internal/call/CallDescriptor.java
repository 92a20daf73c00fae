package io.muster.internal.call;

import io.muster.internal.health.Purpose;
import io.muster.internal.health.RankGroup;
import io.muster.internal.health.Signature;
import io.muster.internal.os.IoVec;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Operands;
import io.muster.internal.plan.Shapes;
import io.muster.internal.reduce.Element;
import io.muster.internal.reduce.Operator;
import io.muster.internal.reduce.Reduction;
import io.muster.spi.Collective;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** What a collective call is: its operands, and its key. Fill the {@link #operands}, then {@link #describe} it. */
public final class CallDescriptor {
    private static final Collective[] COLLECTIVES = Collective.values();
    private static final int IN_PLACE = 2;
    private static final int COMMUTATIVE = 1;
    private static final int FLAG_BITS = 2;

    private final Operands operands = new Operands();
    private final Facts facts;
    private final int ranks;
    private final boolean reproducible;
    private final IntToLongFunction blockBytes = block -> unequalBlocks().length(block);

    /** That of the latest call that had one. */
    private @Nullable Reduction reduction;

    private int collective;
    private long kind;
    private long bytes;
    private long size;

    CallDescriptor(RankGroup group, boolean reproducible) {
        this.reproducible = reproducible;
        ranks = group.size();
        facts = new Facts(group.topology());
        facts.derived = group.isDerived();
    }

    public Operands operands() {
        return operands;
    }

    /**
     * Works out the key, once the operands are in place.
     *
     * @param element null where ranks need not agree on one
     */
    public void describe(
            Collective what,
            Purpose purpose,
            int root,
            @Nullable Element element,
            @Nullable Reduction op,
            boolean inPlace) {
        // Storing a reference can cost a fence in the collector's write barrier.
        if (op != null && reduction != op) {
            reduction = op;
        }
        int unit = op != null ? op.recordBytes() : element != null ? element.bytes() : 1;
        operands.unitBytes(unit);
        long signature = Signature.of(what, purpose, root, element, op == null ? null : op.operator(), unit);
        collective = what.ordinal();
        kind = (signature << FLAG_BITS)
                | (inPlace ? IN_PLACE : 0)
                | (op == null || op.isCommutative() ? COMMUTATIVE : 0);
        if (Shapes.hasEqualBlocks(what)) {
            bytes = operands.source().length(0);
            size = bytes;
        } else {
            bytes = Shapes.hasKnownUnequalBlocks(what) ? unequalBlocks().bytes() : Facts.UNKNOWN;
            size = bytes == Facts.UNKNOWN ? bytes : digestOfBlocks();
        }
    }

    /** Describes this as the same call as another, made only to be timed and never in place. */
    void describeAsTrialOf(CallDescriptor real) {
        long signature = real.signature();
        describe(
                real.collective(),
                Purpose.TUNING,
                Signature.rootOf(signature),
                Signature.elementOf(signature),
                real.collective().reduces() ? real.reduction : null,
                false);
    }

    /** The first half of the key: the signature, and what else an algorithm and its plan depend on but sizes. */
    long kind() {
        return kind;
    }

    /** The second half: the sizes that all ranks know, as one word. */
    long size() {
        return size;
    }

    /** See {@link Facts#bytes}. */
    long bytes() {
        return bytes;
    }

    long signature() {
        return kind >>> FLAG_BITS;
    }

    Collective collective() {
        return COLLECTIVES[collective];
    }

    boolean isFor(Purpose purpose) {
        return Signature.isFor(signature(), purpose);
    }

    boolean isInPlace() {
        return (kind & IN_PLACE) != 0;
    }

    public @Nullable Reduction reduction() {
        return reduction;
    }

    /**
     * What selection needs, which a call that finds itself in the cache never asks for. The next answer overwrites it.
     */
    Facts facts(long number, boolean board) {
        Operator operator =
                collective().reduces() ? Objects.requireNonNull(reduction).operator() : null;
        Element element = Signature.elementOf(signature());
        facts.collective = collective();
        facts.call = number;
        facts.board = board;
        facts.unitBytes = operands.unitBytes();
        facts.inPlace = isInPlace() && !collective().isRooted();
        facts.commutative = (kind & COMMUTATIVE) != 0;
        facts.builtInOp = operator != Operator.USER;
        facts.op = operator == null ? "" : operator.name();
        facts.leftFold = reproducible && operator != null && element != null && element.isFloatingPoint();
        facts.measure(operands.input().bytes(), operands.output().bytes(), ranks, blockBytes);
        return facts;
    }

    private long digestOfBlocks() {
        // Mixed first, or the total and the first length could cancel out.
        long digest = Signature.chain(0, bytes);
        for (int block = 0; block < ranks; block++) {
            digest = Signature.chain(digest, unequalBlocks().length(block));
        }
        return digest;
    }

    private IoVec unequalBlocks() {
        return collective() == Collective.ALLGATHERV ? operands.output() : operands.input();
    }
}
