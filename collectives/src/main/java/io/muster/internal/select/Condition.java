package io.muster.internal.select;

import io.muster.internal.plan.Facts;
import io.muster.internal.reduce.Operator;
import io.muster.internal.select.Comparison.Relation;
import io.muster.internal.text.Excerpt;
import io.muster.spi.Collective;
import java.util.Locale;

/** A test of the facts, in a rule or as an algorithm's restriction. Its string form can be parsed again. */
public sealed interface Condition permits Condition.FlagIs, Condition.OpIs, Comparison {
    boolean holds(Facts facts);

    /** Whether all ranks of a call get the same answer. */
    boolean isSharedIn(Collective collective);

    /** This condition, and how facts that fail it do so. */
    String whyNot(Facts facts);

    /** The call from which the answer no longer depends on the call's number. */
    default long steadyFromCall() {
        return 1;
    }

    /**
     * Parses {@code pow2}, {@code !in_place}, {@code op=SUM}, {@code bytes<=4K} or {@code bytes<=512*ranks+8}.
     *
     * @throws IllegalArgumentException also if ranks of the collective could disagree on it
     */
    static Condition parse(String text, Collective collective) {
        try {
            Condition condition = parse(text.strip().toLowerCase(Locale.ROOT));
            if (condition instanceof OpIs && !collective.reduces()) {
                throw new IllegalArgumentException(collective + " has no op");
            }
            if (!condition.isSharedIn(collective)) {
                throw new IllegalArgumentException("the ranks of one " + collective + " could disagree on it, and so"
                        + " choose different algorithms. Test what all know alike, such as ranks or nodes");
            }
            return condition;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "the condition " + Excerpt.quoted(text) + " cannot be used: " + e.getMessage(), e);
        }
    }

    private static Condition parse(String text) {
        String packed = text.replace(" ", "").replace("==", "=");
        for (int at = 1; at < packed.length(); at++) {
            for (Relation relation : Relation.values()) {
                if (packed.startsWith(relation.symbol, at)) {
                    return compare(packed.substring(0, at), relation, packed.substring(at + relation.symbol.length()));
                }
            }
        }
        boolean wanted = !packed.startsWith("!");
        return new FlagIs(Keywords.find(Flag.values(), wanted ? packed : packed.substring(1), "flag"), wanted);
    }

    private static Condition compare(String left, Relation relation, String right) {
        if (!left.equals("op")) {
            return Comparison.of(left, relation, right);
        }
        if (relation != Relation.EQUAL && relation != Relation.UNEQUAL) {
            throw new IllegalArgumentException("op can be compared only with = or !=");
        }
        return new OpIs(Keywords.find(Operator.values(), right, "op").name(), relation == Relation.EQUAL);
    }

    /** A flag, or its opposite. */
    record FlagIs(Flag flag, boolean wanted) implements Condition {
        @Override
        public boolean holds(Facts facts) {
            return flag.holds(facts) == wanted;
        }

        @Override
        public boolean isSharedIn(Collective collective) {
            return flag.isSharedIn(collective);
        }

        @Override
        public String whyNot(Facts facts) {
            return this + (wanted ? " (" : " (not: ") + flag.meaning() + ")";
        }

        @Override
        public String toString() {
            return wanted ? flag.toString() : "!" + flag;
        }
    }

    /** The op is the one named, or is not. */
    record OpIs(String op, boolean wanted) implements Condition {
        @Override
        public boolean holds(Facts facts) {
            return op.equals(facts.op) == wanted;
        }

        @Override
        public boolean isSharedIn(Collective collective) {
            return true;
        }

        @Override
        public String whyNot(Facts facts) {
            return this + ", but the op is " + facts.op;
        }

        @Override
        public String toString() {
            return (wanted ? "op=" : "op!=") + op;
        }
    }
}
