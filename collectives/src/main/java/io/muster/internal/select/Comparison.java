package io.muster.internal.select;

import io.muster.internal.plan.Facts;
import io.muster.internal.settings.Values;
import io.muster.spi.Collective;
import org.jspecify.annotations.Nullable;

/** A quantity against a number, or against {@code factor * other + constant}. */
record Comparison(
        String text,
        Quantity quantity,
        Relation relation,
        double factor,
        @Nullable Quantity other,
        double constant) implements Condition {

    /** Longer symbols come first, so that the first one that a text starts with is the one meant. */
    enum Relation {
        AT_MOST("<="),
        AT_LEAST(">="),
        UNEQUAL("!="),
        BELOW("<"),
        ABOVE(">"),
        EQUAL("=");

        final String symbol;

        Relation(String symbol) {
            this.symbol = symbol;
        }
    }

    static Comparison of(String left, Relation relation, String right) {
        String text = left + relation.symbol + right;
        Quantity quantity = Keywords.find(Quantity.values(), left, "quantity");
        int star = right.indexOf('*');
        if (star < 0 && (right.isEmpty() || !Character.isLetter(right.charAt(0)))) {
            return new Comparison(text, quantity, relation, 0, null, Values.bytes(right));
        }
        int plus = right.indexOf('+', star);
        Quantity other = Keywords.find(
                Quantity.values(), right.substring(star + 1, plus < 0 ? right.length() : plus), "quantity");
        if (quantity == Quantity.CALL || other == Quantity.CALL) {
            throw new IllegalArgumentException("call can be compared only with a number");
        }
        double factor = star < 0 ? 1 : number(right.substring(0, star));
        return new Comparison(
                text, quantity, relation, factor, other, plus < 0 ? 0 : number(right.substring(plus + 1)));
    }

    private static double number(String text) {
        return text.matches("\\d+(\\.\\d+)?(e-\\d+)?") ? Double.parseDouble(text) : (double) Values.bytes(text);
    }

    @Override
    public boolean holds(Facts facts) {
        double left = (double) quantity.of(facts);
        double right = other == null ? constant : factor * (double) other.of(facts) + constant;
        return switch (relation) {
            case AT_MOST -> left <= right;
            case AT_LEAST -> left >= right;
            case UNEQUAL -> left != right;
            case BELOW -> left < right;
            case ABOVE -> left > right;
            case EQUAL -> left == right;
        };
    }

    @Override
    public boolean isSharedIn(Collective collective) {
        return quantity.isSharedIn(collective) && (other == null || other.isSharedIn(collective));
    }

    @Override
    public String whyNot(Facts facts) {
        return text + ", but " + quantity + " is " + quantity.of(facts)
                + (other == null ? "" : " and " + other + " is " + other.of(facts));
    }

    @Override
    public long steadyFromCall() {
        return quantity == Quantity.CALL ? (long) constant + 1 : 1;
    }

    @Override
    public String toString() {
        return text;
    }
}
