package io.muster.internal.plan;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import io.muster.spi.Notes;
import io.muster.spi.Slice;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/** The kinds of {@link Area}. */
final class Areas {
    private Areas() {}

    /** The caller's input or output. */
    static final class Operand extends Area {
        private final boolean input;
        private final int blocks;

        Operand(PlanState plan, boolean input, int blocks) {
            super(plan);
            this.input = input;
            this.blocks = blocks;
        }

        @Override
        boolean isOperand(boolean wantsInput) {
            return input == wantsInput;
        }

        private IoVec operand() {
            Operands operands = plan.workspace.operands();
            return input ? operands.input() : operands.output();
        }

        @Override
        public int blockCount() {
            return blocks;
        }

        @Override
        public long length() {
            return operand().bytes();
        }

        @Override
        public long length(int block) {
            return operand().length(block);
        }

        @Override
        public void append(int block, long from, long bytes, IoVec out) {
            IoVec operand = operand();
            out.append(operand.base(block), operand.address(block) + from, bytes);
        }

        @Override
        public IoVec resolveBlocks(IoVec out, IoVec spare) {
            return operand();
        }
    }

    /** Some blocks of another area. */
    static final class Selection extends Area {
        private final Area whole;
        private final int count;
        private final IntUnaryOperator indexOf;

        Selection(Area whole, int count, IntUnaryOperator indexOf) {
            super(whole);
            this.whole = whole;
            this.count = count;
            this.indexOf = indexOf;
        }

        private int source(int block) {
            int index = indexOf.applyAsInt(block);
            int blocks = whole.blockCount();
            return index >= 0 && index < blocks ? index : Math.floorMod(index, blocks);
        }

        @Override
        public int blockCount() {
            return count;
        }

        @Override
        public long length(int block) {
            return whole.length(source(block));
        }

        @Override
        public void append(int block, long from, long bytes, IoVec out) {
            whole.append(source(block), from, bytes, out);
        }
    }

    /** Another area's bytes with new block edges. */
    static class Cut extends Area {
        private final Area whole;
        private final int count;
        private final IntToLongFunction startOf;

        Cut(Area whole, int count, IntToLongFunction startOf) {
            super(whole);
            this.whole = whole;
            this.count = count;
            this.startOf = startOf;
        }

        @Override
        public final int blockCount() {
            return count;
        }

        @Override
        public final long length() {
            return startOf.applyAsLong(count) - startOf.applyAsLong(0);
        }

        @Override
        public final long length(int block) {
            return startOf.applyAsLong(block + 1) - startOf.applyAsLong(block);
        }

        @Override
        public final void append(int block, long from, long bytes, IoVec out) {
            whole.appendRange(startOf.applyAsLong(block) + from, bytes, out);
        }
    }

    /** Other areas, each as one block. */
    static class Joined extends Area {
        private final Area[] parts;

        Joined(PlanState plan, int count, IntFunction<Slice> part) {
            super(plan);
            parts = new Area[count];
            for (int block = 0; block < count; block++) {
                parts[block] = Area.of(part.apply(block));
            }
        }

        @Override
        public int blockCount() {
            return parts.length;
        }

        @Override
        public long length(int block) {
            return parts[block].length();
        }

        @Override
        public void append(int block, long from, long bytes, IoVec out) {
            parts[block].appendRange(from, bytes, out);
        }
    }

    /**
     * Working memory, laid out when a step first uses it in a call. Later on its blocks may shrink, as they do for the
     * last segment of a pipeline. If one grows, all are laid out afresh and lose their content.
     */
    static final class Scratch extends Area {
        private final int count;
        private final IntToLongFunction bytesOfBlock;
        private long[] addresses = {};
        private long laidOutInRun = -1;

        Scratch(PlanState plan, int count, IntToLongFunction bytesOfBlock) {
            super(plan);
            this.count = count;
            this.bytesOfBlock = bytesOfBlock;
        }

        @Override
        public int blockCount() {
            return count;
        }

        @Override
        public long length(int block) {
            return bytesOfBlock.applyAsLong(block);
        }

        @Override
        public void append(int block, long from, long bytes, IoVec out) {
            if (laidOutInRun != plan.runs || addresses[block] + from + bytes > addresses[block + 1]) {
                layOut();
            }
            out.append(null, addresses[block] + from, bytes);
        }

        private void layOut() {
            if (addresses.length == 0) {
                addresses = new long[count + 1];
            }
            addresses[0] = plan.workspace.allocate(length());
            for (int block = 0; block < count; block++) {
                addresses[block + 1] = addresses[block] + length(block);
            }
            laidOutInRun = plan.runs;
        }
    }

    /** A plan's own numbers. They lie in a real array on every machine, the checker's too. */
    static final class Numbers extends Area implements Notes {
        private static final long START = Memory.arrayStart(long[].class);

        private final long[] values;

        Numbers(PlanState plan, int count) {
            super(plan);
            values = new long[count];
        }

        @Override
        public long get(int index) {
            if (plan.planning) {
                throw new IllegalStateException(
                        "notes were read while planning, when they hold nothing yet. Read them in a step.");
            }
            plan.workspace.touch(values, index, false);
            return values[index];
        }

        @Override
        public void set(int index, long value) {
            plan.workspace.touch(values, index, true);
            values[index] = value;
        }

        @Override
        public int blockCount() {
            return values.length;
        }

        @Override
        public long length() {
            return (long) values.length * Long.BYTES;
        }

        @Override
        public long length(int block) {
            return Long.BYTES;
        }

        @Override
        public void append(int block, long from, long bytes, IoVec out) {
            out.append(values, START + (long) block * Long.BYTES + from, bytes);
        }
    }
}
