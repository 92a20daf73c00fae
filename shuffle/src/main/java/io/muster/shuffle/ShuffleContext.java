package io.muster.shuffle;

import io.muster.internal.health.RankGroup;
import io.muster.internal.progress.ProgressEngine;

/** What the parts of one rank's end of a shuffle have in common. Ranks are those of {@code group}. */
record ShuffleContext(
        String name,
        int partitions,
        ShuffleBudget budget,
        ProgressEngine engine,
        RankGroup group,
        NoticeChannel notices,
        PrivateBlocks blocks,
        ShuffleCounters counters) {
    /** Of the messages that carry chunks. They match in the order of their notices. */
    static final int COPY_TAG = 1;

    boolean sharesNode(int rank) {
        return group.topology().nodeOf(rank) == group.topology().nodeOf(group.rank());
    }
}
