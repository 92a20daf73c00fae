package io.muster.internal.plan;

import io.muster.internal.os.IoVec;
import io.muster.spi.Slice;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongSupplier;

/** A {@link Slice} that can be turned into memory ranges while its plan runs. */
public abstract class Area implements Slice {
    final PlanState plan;

    Area(PlanState plan) {
        this.plan = plan;
    }

    /** For a new kind of area in the same plan as another. */
    protected Area(Area sibling) {
        this(sibling.plan);
    }

    /** Every slice that a plan meets was made by its {@link Planner}. */
    public static Area of(Slice slice) {
        return (Area) slice;
    }

    /** The size of one block in the current call. */
    public abstract long length(int block);

    /** Appends the memory of part of one block. */
    public abstract void append(int block, long from, long bytes, IoVec out);

    /** Whether this is the call's input or else its output, block for block, in a pipeline that has one round. */
    boolean isOperand(boolean input) {
        return false;
    }

    /** The size of all blocks in the current call. */
    public long length() {
        long sum = 0;
        for (int block = 0, count = blockCount(); block < count; block++) {
            sum += length(block);
        }
        return sum;
    }

    /** Appends the memory of a range of the blocks' bytes, taken back to back. */
    public final void appendRange(long from, long bytes, IoVec out) {
        long skip = from;
        long left = bytes;
        for (int block = 0; left > 0; block++) {
            long length = length(block);
            if (skip < length) {
                long taken = Math.min(left, length - skip);
                append(block, skip, taken, out);
                left -= taken;
            }
            skip = Math.max(0, skip - length);
        }
    }

    /** Replaces the content of {@code out} with this slice's memory. */
    public final IoVec resolve(IoVec out) {
        appendRange(0, length(), out.clear());
        return out;
    }

    /** This slice as one piece per block, for a board step. Either list given may be overwritten. */
    public IoVec resolveBlocks(IoVec out, IoVec spare) {
        out.clear();
        for (int block = 0, count = blockCount(); block < count; block++) {
            long length = length(block);
            if (length == 0) {
                out.add(null, 0, 0);
                continue;
            }
            append(block, 0, length, spare.clear());
            if (spare.count() > 1) {
                throw new IllegalStateException("block " + block + " of a board step lies in " + spare.count()
                        + " pieces. Copy it to scratch memory first.");
            }
            out.add(spare.base(0), spare.address(0), length);
        }
        return out;
    }

    @Override
    public final long bytes() {
        plan.sizesObserved();
        return length();
    }

    @Override
    public final Area block(int index) {
        return blocks(index, 1);
    }

    @Override
    public final Area blocks(int first, int count) {
        return select(count, index -> first + index);
    }

    @Override
    public final Area select(int... indices) {
        int[] kept = indices.clone();
        return select(kept.length, index -> kept[index]);
    }

    /** The blocks whose indices a function gives each time a step needs them, counting round. */
    public final Area select(int count, IntUnaryOperator indexOf) {
        return new Areas.Selection(this, count, indexOf);
    }

    @Override
    public final Area split(int blocks) {
        return new Areas.Cut(this, blocks, block -> {
            long unit = plan.unitBytes();
            long units = length() / unit;
            return (units / blocks * block + Math.min(block, units % blocks)) * unit;
        });
    }

    /** The same bytes, cut where a function says: block i runs from {@code startOf(i)} to {@code startOf(i + 1)}. */
    public final Area cut(int blocks, IntToLongFunction startOf) {
        return new Areas.Cut(this, blocks, startOf);
    }

    /** A range of the bytes as one block, worked out each time a step needs it and clipped to what there is. */
    public final Area range(LongSupplier from, LongSupplier to) {
        return cut(1, edge -> Math.min(length(), edge == 0 ? from.getAsLong() : to.getAsLong()));
    }

    /** The size of what must not be cut in the current call; for use inside the functions given above. */
    public final int unitBytes() {
        return plan.unitBytes();
    }
}
