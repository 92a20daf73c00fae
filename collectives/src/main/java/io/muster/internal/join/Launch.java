package io.muster.internal.join;

import io.muster.internal.settings.Values;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** This process's place in the job that a launcher started. Without a launcher, it is a world of one. */
public record Launch(String job, int rank, int size) {
    private static final AtomicInteger JOINS = new AtomicInteger();

    public static Launch of(Map<String, String> environment) {
        String job = environment.get("MUSTER_JOB");
        if (job == null) {
            return new Launch("alone-" + ProcessHandle.current().pid() + "-" + System.nanoTime(), 0, 1);
        }
        return new Launch(job, number(environment, "MUSTER_RANK"), number(environment, "MUSTER_SIZE"));
    }

    /** A name for the next join of the whole job. All ranks join in the same order, and so get the same names. */
    public String nextGroupName() {
        int earlier = JOINS.getAndIncrement();
        return earlier == 0 ? job : job + "." + earlier;
    }

    private static int number(Map<String, String> environment, String variable) {
        String text = environment.getOrDefault(variable, "");
        try {
            return Values.integer(text.strip(), 0);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "the environment variable " + variable + " cannot be '" + text + "': " + e.getMessage() + ".", e);
        }
    }
}
