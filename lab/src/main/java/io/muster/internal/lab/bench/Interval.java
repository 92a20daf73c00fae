package io.muster.internal.lab.bench;

/** A confidence interval. */
public record Interval(double low, double high) {
    Interval exp() {
        return new Interval(Math.exp(low), Math.exp(high));
    }
}
