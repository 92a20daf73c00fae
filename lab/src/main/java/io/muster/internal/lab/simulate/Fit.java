package io.muster.internal.lab.simulate;

import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Costs that bring the model close to some measurements, and how close. */
public record Fit(Costs costs, List<Fit.Point> points) {
    /** Keeps costs that the points cannot tell apart, such as L and o, near their first values. */
    private static final double PULL = 1e-4;

    private static final double FIRST_FACTOR = 4;
    private static final double LAST_FACTOR = 1.01;

    /** A measured call. */
    public record Point(Subject subject, ModelCall call, double nanos) {
        public double modelled(Costs costs) {
            return Estimate.of(subject, call, costs).nanos();
        }

        /** The model's excess over the measurement, as a fraction of it. */
        public double error(Costs costs) {
            return modelled(costs) / nanos - 1;
        }
    }

    /**
     * Minimises the squared logarithms of model over measurement, by scaling one cost at a time in ever finer steps.
     * The costs that are given stay as they are.
     */
    public static Fit of(List<Point> points, Map<String, String> given) {
        Costs best = Costs.DEFAULTS.with(given);
        List<Cost> free = new ArrayList<>(List.of(Cost.values()));
        given.keySet().forEach(name -> free.remove(Cost.named(name)));
        double least = loss(points, best, free);
        for (double factor = FIRST_FACTOR; factor > LAST_FACTOR; ) {
            double before = least;
            for (Cost cost : free) {
                for (double step : new double[] {factor, 1 / factor}) {
                    Costs tried = best.with(cost, best.get(cost) * step);
                    double loss = loss(points, tried, free);
                    if (loss < least) {
                        best = tried;
                        least = loss;
                        break;
                    }
                }
            }
            factor = least < 0.99 * before ? factor : Math.sqrt(factor);
        }
        return new Fit(best, List.copyOf(points));
    }

    private static double loss(List<Point> points, Costs costs, List<Cost> free) {
        double misfit = points.stream()
                .mapToDouble(point -> squaredLog(Math.max(1, point.modelled(costs)) / point.nanos()))
                .average()
                .orElseThrow();
        return misfit
                + PULL
                        * free.stream()
                                .mapToDouble(cost -> squaredLog(costs.get(cost) / cost.fallback()))
                                .sum();
    }

    private static double squaredLog(double ratio) {
        return Math.log(ratio) * Math.log(ratio);
    }

    /** The sizes of the errors, ascending. */
    public double[] errors() {
        return points.stream()
                .mapToDouble(point -> Math.abs(point.error(costs)))
                .sorted()
                .toArray();
    }
}
