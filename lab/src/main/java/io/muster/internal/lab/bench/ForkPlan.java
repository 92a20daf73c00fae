package io.muster.internal.lab.bench;

import java.io.Serializable;
import java.util.List;

/** What one launch of the ranks measures. The ranks of a host are consecutive. */
public record ForkPlan(int number, Workload work, List<Task> tasks, Effort effort, List<Integer> ranksPerHost)
        implements Serializable {}
