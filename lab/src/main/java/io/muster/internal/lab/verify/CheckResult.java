package io.muster.internal.lab.verify;

import io.muster.internal.lab.model.Plurals;
import io.muster.spi.Collective;

/**
 * What the checker found for one name.
 *
 * @param calls how many calls were right
 * @param detail the first fault with its case, or why no case could run, or the name that stood in
 */
public record CheckResult(Collective collective, String name, Outcome outcome, int calls, String detail) {
    /** How a check ended. */
    public enum Outcome {
        PASSED,
        FAILED,
        /** Its restrictions ruled out every case. */
        NOT_RUN
    }

    @Override
    public String toString() {
        String subject = collective + "/" + name;
        return switch (outcome) {
            case PASSED -> "ok       " + subject + ": " + (detail.isEmpty() ? Plurals.count(calls, "call") : detail);
            case FAILED -> "FAILED   " + subject + "\n" + detail.indent(2).stripTrailing();
            case NOT_RUN -> "not run  " + subject + ": " + detail;
        };
    }
}
