package io.muster;

import io.muster.internal.os.IoVec;
import io.muster.internal.plan.Shapes;
import io.muster.spi.Collective;

/** Finds memory that a call would both read and write, or write twice. */
final class Overlaps {
    private Overlaps() {}

    static boolean meet(Span a, Span b) {
        return a.base == b.base && meet(a.address, a.bytes, b.address, b.bytes);
    }

    /** Whether a call is in place. If it is not, its input and output must not overlap. */
    static boolean isInPlace(Collective collective, Span in, IoVec inputs, Span out, IoVec outputs, int rank) {
        if (!meet(in, out) && in.bytes > 0 && out.bytes > 0) {
            return false;
        }
        boolean inputPerRank = Shapes.hasInputPerRank(collective);
        if (inputPerRank == Shapes.hasOutputPerRank(collective)) {
            return blocksCoincide(inputs, outputs) && (!in.isUntyped() || collective == Collective.ALLTOALLV);
        }
        boolean inPlace = inputPerRank ? inputs.isSame(rank, outputs, 0) : outputs.isSame(rank, inputs, 0);
        if (!inPlace) {
            refuseBetween(inputs, outputs);
        } else if (inputPerRank) {
            refuseSharing(inputs, rank);
        }
        return inPlace;
    }

    /**
     * Whether each input block is the output block of the same rank; if not, no two may overlap. Empty blocks count
     * only where there are no others, so that a rank with nothing to exchange answers as its peers do.
     */
    static boolean blocksCoincide(IoVec inputs, IoVec outputs) {
        boolean allSame = true;
        for (int block = 0; block < inputs.count(); block++) {
            boolean same = inputs.isSame(block, outputs, block);
            if (!same && (inputs.length(block) | outputs.length(block)) != 0) {
                refuseBetween(inputs, outputs);
                return false;
            }
            allSame &= same;
        }
        return allSame || inputs.bytes() > 0;
    }

    private static void refuseBetween(IoVec inputs, IoVec outputs) {
        for (int i = 0; i < inputs.count(); i++) {
            for (int j = 0; j < outputs.count(); j++) {
                if (meet(inputs, i, outputs, j)) {
                    throw refusal(
                            inputs.count() + outputs.count() == 2
                                    ? "the input and the output"
                                    : "input block " + i + " and output block " + j);
                }
            }
        }
    }

    /** For a block that is written in place among blocks that are read. */
    private static void refuseSharing(IoVec inputs, int written) {
        for (int i = 0; i < inputs.count(); i++) {
            if (i != written && meet(inputs, i, inputs, written)) {
                throw refusal("input block " + i + " and the output");
            }
        }
    }

    /** Takes linear time where the blocks lie in rank order, as they mostly do. */
    static void refuseWithin(IoVec outputs) {
        long highestEnd = 0;
        for (int i = 0; i < outputs.count(); i++) {
            if (outputs.address(i) < highestEnd) {
                refuseEarlier(outputs, i);
            }
            highestEnd = Math.max(highestEnd, outputs.address(i) + outputs.length(i));
        }
    }

    private static IllegalArgumentException refusal(String operands) {
        return new IllegalArgumentException(operands + " overlap. Keep them apart or, to work in place, pass the same"
                + " memory: where they differ in size, the smaller must be this rank's block of the larger.");
    }

    private static void refuseEarlier(IoVec outputs, int block) {
        for (int earlier = 0; earlier < block; earlier++) {
            if (meet(outputs, earlier, outputs, block)) {
                long end = Math.min(end(outputs, earlier), end(outputs, block));
                long shared = end - Math.max(outputs.address(earlier), outputs.address(block));
                throw new IllegalArgumentException("the output blocks of ranks " + earlier + " and " + block
                        + " overlap by " + shared + " bytes. Give each block its own part of the output.");
            }
        }
    }

    private static long end(IoVec ranges, int range) {
        return ranges.address(range) + ranges.length(range);
    }

    private static boolean meet(IoVec a, int i, IoVec b, int j) {
        return meet(a.address(i), a.length(i), b.address(j), b.length(j)) && a.base(i) == b.base(j);
    }

    private static boolean meet(long a, long aBytes, long b, long bBytes) {
        return Math.max(a, b) < Math.min(a + aBytes, b + bBytes);
    }
}
