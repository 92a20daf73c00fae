package io.muster.internal.lab.bench;

import java.io.Serializable;

/** Who sends how much to whom in an alltoallv. */
public sealed interface TrafficPattern extends Serializable permits SyntheticTraffic, TrafficMatrix {
    /** The 64-bit words from each sender to each receiver, where a block has about {@code meanWords} on average. */
    long[][] words(int ranks, long meanWords);

    String label();
}
