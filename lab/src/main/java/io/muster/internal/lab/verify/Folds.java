package io.muster.internal.lab.verify;

import io.muster.internal.lab.model.Fault;
import io.muster.internal.lab.model.Label;
import io.muster.internal.lab.model.LabelledBytes;
import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.OpKind;
import io.muster.internal.lab.model.Ranges;
import java.util.HashMap;
import java.util.Map;

/** Reduces labels in place of data. */
final class Folds {
    private final Map<Term.Fold, Term.Fold> known = new HashMap<>();
    private final OpKind op;
    private final int unitBytes;

    Folds(ModelCall call) {
        op = call.op();
        unitBytes = call.sizes().unitBytes();
    }

    void requireWholeRecords(int rank, Ranges operand) {
        for (int range = 0; range < operand.count(); range++) {
            if ((operand.end(range) - operand.start(range)) % unitBytes != 0) {
                throw cutRecord(rank, operand.only(range).toString());
            }
        }
    }

    /** Combines two runs of equal length. */
    LabelledBytes combine(int rank, LabelledBytes left, LabelledBytes right) {
        LabelledBytes result = new LabelledBytes();
        int part = 0;
        long used = 0;
        for (int leftPart = 0; leftPart < left.count(); leftPart++) {
            for (long done = 0; done < left.length(leftPart); ) {
                long step = Math.min(left.length(leftPart) - done, right.length(part) - used);
                Stretch first = new Stretch(left.label(leftPart), left.position(leftPart) + done, step);
                Stretch second = new Stretch(right.label(part), right.position(part) + used, step);
                combine(rank, first, second, result);
                done += step;
                used += step;
                if (used == right.length(part)) {
                    part++;
                    used = 0;
                }
            }
        }
        return result;
    }

    private record Stretch(Label label, long position, long length) {
        @Override
        public String toString() {
            return Term.describe(label, position, length);
        }
    }

    private void combine(int rank, Stretch left, Stretch right, LabelledBytes result) {
        Stretch padding = left.label instanceof Term.Unwritten ? left : right;
        if (padding.label instanceof Term.Unwritten) {
            // A built-in op takes any bits, but the user's code must see only the user's data.
            if (!op.isBuiltIn()) {
                throw new Fault(Fault.Kind.READ_OF_UNWRITTEN_DATA, "rank " + rank + " reduces " + padding + ".");
            }
            result.add(padding.label, padding.position, padding.length);
        } else if (left.label instanceof Term first
                && right.label instanceof Term second
                && left.position == right.position) {
            if (left.position % unitBytes != 0 || left.length % unitBytes != 0) {
                throw cutRecord(rank, left.toString());
            }
            // Swapping the operands of a commutative op leaves the bits as they are.
            boolean swap = op.allowsAnyOrder() && Term.lowestRank(second) < Term.lowestRank(first);
            Term.Fold fold = swap ? new Term.Fold(second, first) : new Term.Fold(first, second);
            result.add(known.computeIfAbsent(fold, same -> same), left.position, left.length);
        } else {
            throw new Fault(
                    Fault.Kind.WRONG_RESULT,
                    "rank " + rank + " reduces " + left + " with " + right
                            + ". Expected the same bytes of two inputs.");
        }
    }

    private Fault cutRecord(int rank, String what) {
        return new Fault(
                Fault.Kind.CUT_RECORD,
                "rank " + rank + " reduces " + what + ". Expected whole records of " + unitBytes + " bytes.");
    }
}
