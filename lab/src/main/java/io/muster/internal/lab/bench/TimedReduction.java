package io.muster.internal.lab.bench;

import io.muster.Op;
import io.muster.Type;
import io.muster.internal.reduce.Operator;
import io.muster.internal.text.Excerpt;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The type and op of the reductions that a benchmark times. */
public record TimedReduction(Type type, Operator operator) implements Serializable {
    public static final TimedReduction LONG_SUM = new TimedReduction(Type.LONG, Operator.SUM);

    private static final List<Operator> ARITHMETIC = List.of(Operator.SUM, Operator.PROD, Operator.MIN, Operator.MAX);
    private static final List<Operator> LOGICAL = List.of(Operator.LAND, Operator.LOR, Operator.LXOR);
    private static final List<Operator> BITWISE = List.of(Operator.BAND, Operator.BOR, Operator.BXOR);

    /** Throws {@link IllegalArgumentException}, with the ops that there are, unless the type has this one. */
    public static TimedReduction of(Type type, String op) {
        List<Operator> valid = operators(type);
        return valid.stream()
                .filter(operator -> operator.name().equalsIgnoreCase(op.strip()))
                .map(operator -> new TimedReduction(type, operator))
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException("--op " + Excerpt.quoted(op) + " cannot be timed on --type "
                                + Workload.word(type) + ". Use one of "
                                + valid.stream().map(Workload::word).collect(Collectors.joining(", ")) + "."));
    }

    public static List<Operator> operators(Type type) {
        return switch (type) {
            case BOOLEAN -> LOGICAL;
            case FLOAT, DOUBLE -> ARITHMETIC;
            default ->
                Stream.of(ARITHMETIC, LOGICAL, BITWISE).flatMap(List::stream).toList();
        };
    }

    public Op op() {
        return switch (operator) {
            case SUM -> Op.SUM;
            case PROD -> Op.PROD;
            case MIN -> Op.MIN;
            case MAX -> Op.MAX;
            case LAND -> Op.LAND;
            case LOR -> Op.LOR;
            case LXOR -> Op.LXOR;
            case BAND -> Op.BAND;
            case BOR -> Op.BOR;
            case BXOR -> Op.BXOR;
            default -> throw new AssertionError(operator);
        };
    }
}
