package io.muster.internal.lab.simulate;

import io.muster.internal.text.Excerpt;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/** A value for each {@link Cost}. Immutable. */
public final class Costs {
    public static final Costs DEFAULTS =
            new Costs(Arrays.stream(Cost.values()).mapToDouble(Cost::fallback).toArray());

    private static final MathContext FOUR_DIGITS = new MathContext(4);

    private final double[] nanos;

    private Costs(double[] nanos) {
        this.nanos = nanos;
    }

    public double get(Cost cost) {
        return nanos[cost.ordinal()];
    }

    public Costs with(Cost cost, double value) {
        double[] changed = nanos.clone();
        changed[cost.ordinal()] = value;
        return new Costs(changed);
    }

    /** These costs under some that a user wrote, as in {@code between.L=1500}. */
    public Costs with(Map<String, String> given) {
        Costs costs = this;
        for (Map.Entry<String, String> entry : given.entrySet()) {
            Cost cost = Cost.named(entry.getKey());
            if (!entry.getValue().strip().matches("\\d{1,12}(\\.\\d*)?|\\.\\d+")) {
                throw new IllegalArgumentException(cost + " is " + Excerpt.quoted(entry.getValue())
                        + ". Expected nanoseconds as a plain number, such as 1500 or 0.08.");
            }
            costs = costs.with(cost, Double.parseDouble(entry.getValue()));
        }
        return costs;
    }

    /** As {@code --cost} takes them. */
    @Override
    public String toString() {
        return Arrays.stream(Cost.values())
                .map(cost -> cost + "="
                        + BigDecimal.valueOf(get(cost))
                                .round(FOUR_DIGITS)
                                .stripTrailingZeros()
                                .toPlainString())
                .collect(Collectors.joining(","));
    }
}
