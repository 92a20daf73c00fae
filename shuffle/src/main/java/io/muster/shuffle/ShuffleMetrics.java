package io.muster.shuffle;

import java.time.Duration;
import java.util.List;

/**
 * What one rank's end of a shuffle has done so far. Records count as sent once they have left their writer.
 *
 * @param sharedBytes the part of the budget that has ever been used, and so takes up shared memory
 * @param privateBytes memory off the heap for copies from other nodes, and for records that the budget could not hold
 * @param peers by rank, this one included
 */
public record ShuffleMetrics(String name, long budgetBytes, long sharedBytes, long privateBytes, List<Peer> peers) {
    /** Copies the list. */
    public ShuffleMetrics {
        peers = List.copyOf(peers);
    }

    /**
     * The traffic with one rank, the peer. A batch counts as one record.
     *
     * @param heldBack how long writers have waited for room while the peer held more of the budget than any other rank
     * @param bytesUnread the part of the budget that the peer has yet to read
     * @param bytesKept the part of the budget in batches that the peer has taken and not closed
     */
    public record Peer(
            int rank,
            long recordsSent,
            long bytesSent,
            long recordsReceived,
            long bytesReceived,
            Duration heldBack,
            long bytesUnread,
            long bytesKept) {}
}
