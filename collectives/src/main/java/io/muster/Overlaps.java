package io.muster;

import io.muster.internal.os.IoVec;

/** Finds memory that a call would both read and write, or write twice. */
final class Overlaps {
    private Overlaps() {}

    static boolean apart(Span a, Span b) {
        return a.base != b.base || !meet(a.address, a.bytes, b.address, b.bytes);
    }

    static boolean same(IoVec a, int i, IoVec b, int j) {
        return a.address(i) == b.address(j) && a.base(i) == b.base(j) && a.length(i) == b.length(j);
    }

    static void refuseBetween(IoVec inputs, IoVec outputs) {
        for (int i = 0; i < inputs.count(); i++) {
            for (int j = 0; j < outputs.count(); j++) {
                if (meet(inputs, i, outputs, j)) {
                    throw refusal("input block " + i + " and output block " + j);
                }
            }
        }
    }

    /** For a block that is written in place among blocks that are read. */
    static void refuseSharing(IoVec inputs, int written) {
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

    static IllegalArgumentException refusal(String operands) {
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

    private static long end(IoVec pieces, int piece) {
        return pieces.address(piece) + pieces.length(piece);
    }

    private static boolean meet(IoVec a, int i, IoVec b, int j) {
        return meet(a.address(i), a.length(i), b.address(j), b.length(j)) && a.base(i) == b.base(j);
    }

    private static boolean meet(long a, long aBytes, long b, long bBytes) {
        return Math.max(a, b) < Math.min(a + aBytes, b + bBytes);
    }
}
