package io.muster.internal.lab.verify;

import io.muster.internal.lab.model.Label;
import io.muster.internal.lab.model.ModelMemory;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What some bytes hold, in terms of the ranks' inputs. A position is an offset in an input's blocks, back to back. */
sealed interface Term extends Label {
    /** The caller's input on one rank. */
    record Input(int rank) implements Term {}

    /** Memory that nobody wrote; a position is its address. It may travel as padding, but must not be used. */
    record Unwritten(int rank) implements Term {}

    /** {@code left op right}. Equal folds are one object, so that comparing them is cheap. */
    final class Fold implements Term {
        final Term left;
        final Term right;
        final int lowestRank;
        final long operands;
        private final int hash;

        Fold(Term left, Term right) {
            this.left = left;
            this.right = right;
            lowestRank = Math.min(lowestRank(left), lowestRank(right));
            operands = Math.min(Integer.MAX_VALUE, operands(left) + operands(right));
            hash = Integer.rotateLeft(left.hashCode() * 0x9E3779B1, 13) + right.hashCode() + 1;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Fold fold && left == fold.left && right == fold.right;
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    static int lowestRank(Term term) {
        return term instanceof Fold fold ? fold.lowestRank : ((Input) term).rank();
    }

    static long operands(Term term) {
        return term instanceof Fold fold ? fold.operands : 1;
    }

    /** The ranks whose inputs a term combines, from left to right, and no more than {@code limit}. */
    static int[] ranks(Term term, int limit) {
        int[] ranks = new int[(int) Math.min(limit, operands(term))];
        ArrayDeque<Term> rest = new ArrayDeque<>(List.of(term));
        for (int found = 0; found < ranks.length; ) {
            Term next = rest.pop();
            if (next instanceof Fold fold) {
                rest.push(fold.right);
                rest.push(fold.left);
            } else {
                ranks[found++] = lowestRank(next);
            }
        }
        return ranks;
    }

    static boolean isLeftFold(Term term) {
        Term rest = term;
        while (rest instanceof Fold fold && fold.right instanceof Input) {
            rest = fold.left;
        }
        return rest instanceof Input;
    }

    /** Names labelled bytes for a report. */
    static String describe(Label label, long position, long length) {
        String bytes = "bytes [" + position + ".." + (position + length) + ") of ";
        if (label instanceof Input input) {
            return bytes + "the input of rank " + input.rank();
        }
        if (label instanceof Fold fold) {
            return bytes + "the fold " + formula(fold);
        }
        if (label instanceof Unwritten unwritten) {
            return ModelMemory.describe(position, position + length) + " of rank " + unwritten.rank()
                    + ", which nobody wrote";
        }
        return "the values of notes";
    }

    private static String formula(Term term) {
        int longest = 24;
        if (operands(term) > longest) {
            return "of " + operands(term) + " inputs that begins " + Arrays.toString(ranks(term, longest));
        }
        return term instanceof Fold fold
                ? "(" + formula(fold.left) + " " + formula(fold.right) + ")"
                : Integer.toString(lowestRank(term));
    }
}
