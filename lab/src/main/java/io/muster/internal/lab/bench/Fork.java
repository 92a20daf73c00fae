package io.muster.internal.lab.bench;

/**
 * One launch of the ranks, and what else the launcher's machine did meanwhile.
 *
 * @param otherCpus the CPUs' worth of time that other processes used
 * @param stolenCpus the CPUs' worth of time that the hypervisor gave to other guests
 * @param busy whether that was enough to take time from the ranks
 */
public record Fork(int number, int ranks, int nodes, double otherCpus, double stolenCpus, boolean busy)
        implements BenchEvent {
    Fork numbered(int other) {
        return new Fork(other, ranks, nodes, otherCpus, stolenCpus, busy);
    }
}
