package io.muster.internal.lab.bench.rank;

/**
 * Arithmetic for a non-blocking call to overlap with. It is a fixed amount of work and not a wait on the clock, so that
 * time which a progress thread takes from it counts.
 */
final class Computation {
    private static final long CALIBRATION_STEPS = 20_000;

    private long steps;
    private long state = 1;
    private double nanosPerStep = Double.MAX_VALUE;

    /** Makes each later run take about so long. */
    void size(double nanos) {
        steps = CALIBRATION_STEPS;
        long start = System.nanoTime();
        run();
        nanosPerStep = Math.min(nanosPerStep, (double) Math.max(1, System.nanoTime() - start) / CALIBRATION_STEPS);
        steps = (long) (nanos / nanosPerStep);
    }

    /** Makes later runs do nothing. */
    void clear() {
        steps = 0;
    }

    /** Each step needs the one before, so the compiler can neither drop nor widen them. */
    void run() {
        long value = state;
        for (long step = 0; step < steps; step++) {
            value ^= value << 7;
            value ^= value >>> 9;
        }
        state = value;
    }
}
