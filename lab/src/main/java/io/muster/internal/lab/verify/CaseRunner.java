package io.muster.internal.lab.verify;

import io.muster.internal.lab.model.Fault;
import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.Subject;
import io.muster.spi.Collective;
import java.util.List;
import java.util.Optional;

/** Takes one name through its cases, up to the first fault. */
final class CaseRunner {
    /** How many turns a case may skip to get past the restrictions. */
    private static final int ATTEMPTS = 30;

    private final List<Subject> variants;
    private final Collective collective;
    private final String name;
    private int turn;
    private int calls;
    private String refusal = "";

    /** The variants are one name under different parameters, which take turns. */
    CaseRunner(List<Subject> variants) {
        this.variants = variants;
        collective = variants.get(0).entry().collective();
        name = variants.get(0).name();
    }

    CheckResult run(List<Integer> rankCounts) {
        for (int ranks : rankCounts) {
            Cases cases = new Cases(collective, ranks);
            for (int index = 0; index < cases.count(); index++) {
                Subject subject = variants.get((index / 2 + ranks) % variants.size());
                CheckResult failure = nextCall(subject, cases, index)
                        .flatMap(call -> check(subject, call, cases))
                        .orElse(null);
                if (failure != null) {
                    return failure;
                }
            }
        }
        return calls > 0
                ? new CheckResult(collective, name, CheckResult.Outcome.PASSED, calls, "")
                : new CheckResult(collective, name, CheckResult.Outcome.NOT_RUN, 0, refusal);
    }

    private Optional<ModelCall> nextCall(Subject subject, Cases cases, int index) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            ModelCall call = cases.call(index, turn++);
            Optional<String> whyNot = subject.whyNot(call);
            if (whyNot.isEmpty()) {
                return Optional.of(call);
            }
            refusal = whyNot.get();
        }
        return Optional.empty();
    }

    /** Real ranks keep their plans, so the same plans then get a second call, mostly with other sizes. */
    private Optional<CheckResult> check(Subject subject, ModelCall first, Cases cases) {
        Checker checker = new Checker(first, subject.chooser());
        ModelCall second = turn % 17 == 0 ? first : first.withSizes(cases.sizes(turn / 2 * 3));
        boolean twice = first.ranks() <= Cases.MOST_RANKS_IN_FULL
                && subject.whyNot(second).isEmpty();
        String context = "";
        for (ModelCall call : twice ? List.of(first, second) : List.of(first)) {
            try {
                checker.check(subject.recipe(call), call, calls % 19);
            } catch (Fault fault) {
                String place = fault.place().isEmpty() ? "" : "\nat:   " + fault.place();
                return failed(
                        subject, fault.getMessage() + place + "\ncase: " + call + context + picked(subject, call));
            } catch (IllegalArgumentException | IllegalStateException noChoice) {
                return failed(subject, noChoice.getMessage() + "\ncase: " + call);
            }
            calls++;
            context = "\n      after a call with " + first.sizes();
        }
        return Optional.empty();
    }

    private static String picked(Subject subject, ModelCall call) {
        String picked = subject.recipe(call).name();
        return picked.equals(subject.name()) ? "" : "\n      for which it picked " + picked;
    }

    private Optional<CheckResult> failed(Subject subject, String detail) {
        return Optional.of(new CheckResult(collective, subject.name(), CheckResult.Outcome.FAILED, calls, detail));
    }
}
