package io.muster;

import io.muster.internal.progress.Gate;
import java.util.Locale;

/** Checks of arguments. Each builds its message in another method, so that the check is small enough to inline. */
final class Checks {
    private Checks() {}

    static void rank(String role, int rank, int size) {
        if (rank < 0 || rank >= size) {
            throw refusal("the %s is %d, but the ranks are 0 to %d.", role, rank, size - 1);
        }
    }

    static void members(int[] members, int own, int size) {
        boolean[] listed = new boolean[size];
        for (int member : members) {
            rank("member", member, size);
            if (listed[member]) {
                throw refusal("rank %d is listed twice. List each member once.", member);
            }
            listed[member] = true;
        }
        if (!listed[own]) {
            throw refusal("rank %d is not among the members. Only they make the call.", own);
        }
    }

    static void tag(int tag) {
        if (tag < 0) {
            throw refusal("the tag is %d, but tags are 0 or more. Only a receive or probe takes ANY_TAG.", tag);
        }
    }

    /** The caller holds the gate, and the span stays valid for as long as it does. */
    static Span usable(Gate gate, String role, Span span, boolean written) {
        if (!span.storage.admits(gate) || (written && span.writableType == null)) {
            throw unusable(role, span);
        }
        return span;
    }

    static void pair(Gate gate, Span input, Span output) {
        usable(gate, "input", input, false);
        usable(gate, "output", output, true);
        if (input.type != output.type && !input.isUntyped() && !output.isUntyped()) {
            throw refusal("the input is %s and the output %s. Their types must be equal; use as(Type).", input, output);
        }
    }

    static void sameCount(Span input, Span output) {
        if (input.bytes != output.bytes) {
            throw refusal("the input is %s and the output %s. Their counts must be equal; use slice.", input, output);
        }
    }

    /** Checks that the larger operand has a block like the smaller one for each rank. */
    static void perRank(String role, Span larger, Span block, int size) {
        if (larger.bytes != block.bytes * size) {
            throw refusal(
                    "the %s is %s, but %d ranks with %d elements each need exactly %d.",
                    role, larger, size, block.count(), block.count() * size);
        }
    }

    static long blockBytes(Span span, int size) {
        long count = span.count() / size;
        if (count * size != span.count()) {
            throw refusal("%s cannot be cut into %d equal blocks. Use alltoallv for unequal ones.", span, size);
        }
        return count << span.type.shift;
    }

    static void onePerRank(String role, String what, int length, int size) {
        if (length != size) {
            throw refusal("there are %d %s for %d ranks. Give one per rank.", length, role + what, size);
        }
    }

    static void ownCount(String role, Span own, long blockBytes, int rank) {
        if (own.bytes != blockBytes) {
            throw refusal(
                    "the %s of rank %d is %s, or %d bytes, but the counts give its block %d bytes.",
                    role, rank, own, own.bytes, blockBytes);
        }
    }

    static void nativeOrder(Span span) {
        if (span.swapped && span.type.shift > 0) {
            throw refusal(
                    "cannot reduce %s in %s byte order. Call order(ByteOrder.nativeOrder()) on the buffer"
                            + " before filling it, or copyFrom it into another span.",
                    span, span.order());
        }
    }

    static void wholeRecords(long bytes, int recordBytes, Type type) {
        if (bytes % recordBytes != 0) {
            throw refusal(
                    "the op combines records of %d %s, and a count of %d is not a whole number of them.",
                    recordBytes >> type.shift, type, bytes >> type.shift);
        }
    }

    static RuntimeException badBlock(String role, int rank, long offset, long count, Span span) {
        String block = "the " + role + " block of rank " + rank + " has offset " + offset + " and count " + count;
        return count < 0
                ? new IllegalArgumentException(block + ". Counts must be 0 or more.")
                : new IndexOutOfBoundsException(block + ", which is outside " + span + ".");
    }

    private static IllegalArgumentException unusable(String role, Span span) {
        return refusal("the %s is %s. Pass one that is %s.", role, span, span.isOpen() ? "writable" : "open");
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
    private static IllegalArgumentException refusal(String format, Object... values) {
        return new IllegalArgumentException(String.format(Locale.ROOT, format, values));
    }
}
