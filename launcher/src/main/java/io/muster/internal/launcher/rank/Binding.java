package io.muster.internal.launcher.rank;

import io.muster.internal.os.CpuTopology;
import io.muster.internal.os.Cpus;

/** What a rank's main thread is bound to. Apart from the first, these have the names of the machine's levels. */
public enum Binding {
    NONE,
    CORE,
    CACHE,
    NUMA,
    SOCKET;

    /** Binds the calling thread as the main thread of its host's n-th rank. */
    void apply(int nthRank) {
        if (this != NONE) Cpus.bindCurrentThread(CpuTopology.Level.valueOf(name()), nthRank);
    }
}
