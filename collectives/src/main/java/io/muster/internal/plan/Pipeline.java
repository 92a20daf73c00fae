package io.muster.internal.plan;

import io.muster.spi.Segment;
import io.muster.spi.Slice;
import java.util.function.LongSupplier;

/** The loop of a pipelined algorithm: a window that moves along the data, one segment a round. */
public final class Pipeline {
    private final PlanState plan;
    private final LongSupplier totalBytes;
    private final long segmentBytes;
    private long from;
    private long to;

    Pipeline(PlanState plan, LongSupplier totalBytes, long segmentBytes) {
        this.plan = plan;
        this.totalBytes = totalBytes;
        this.segmentBytes = segmentBytes;
    }

    /** The window on a slice's bytes, taken back to back. */
    public Segment window(Slice slice) {
        return new Window(Area.of(slice));
    }

    /** The window on each block of a slice. */
    public Area stripe(Slice slice) {
        return new Areas.Joined(plan, slice.blockCount(), block -> window(slice.block(block))) {
            @Override
            boolean isOperand(boolean input) {
                return Area.of(slice).isOperand(input);
            }
        };
    }

    /** Runs its body once for each position of the window. */
    final class Loop implements Step {
        final Step body;

        Loop(Step body) {
            this.body = body;
        }

        long segmentBytes() {
            return segmentBytes;
        }

        @Override
        public boolean advance() {
            long unit = plan.unitBytes();
            long stride = Math.max(unit, segmentBytes / unit * unit);
            for (to = from + stride; body.advance(); to += stride) {
                if (to >= totalBytes.getAsLong()) {
                    from = 0;
                    return true;
                }
                from = to;
            }
            return false;
        }
    }

    /** Between runs, and so while planning, the window is on the first segment. */
    private long edge(Area whole, int edge) {
        return Math.min(whole.length(), edge == 0 ? from : plan.planning ? segmentBytes : to);
    }

    private final class Window extends Areas.Cut implements Segment {
        private final Area whole;

        Window(Area whole) {
            super(whole, 1, edge -> edge(whole, edge));
            this.whole = whole;
        }

        @Override
        boolean isOperand(boolean input) {
            return whole.blockCount() == 1 && whole.isOperand(input);
        }

        @Override
        public Slice in(Slice other) {
            return window(other);
        }
    }
}
