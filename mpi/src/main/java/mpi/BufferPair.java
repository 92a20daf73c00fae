package mpi;

import io.muster.Blocks;
import org.jspecify.annotations.Nullable;

/** The blocks of an allToAllv of dense items between two buffers, kept so that a repeat only has to copy its counts. */
final class BufferPair {
    final Blocks input;
    final Blocks output;

    private final Object send;
    private final Object recv;
    private final long[] sendCounts;
    private final long[] sendOffsets;
    private final long[] recvCounts;
    private final long[] recvOffsets;

    BufferPair(int ranks, Object send, Object recv) {
        this.send = send;
        this.recv = recv;
        sendCounts = new long[ranks];
        sendOffsets = new long[ranks];
        recvCounts = new long[ranks];
        recvOffsets = new long[ranks];
        input = Blocks.of(Storage.of(send).bytes, sendCounts, sendOffsets);
        output = Blocks.of(Storage.of(recv).bytes, recvCounts, recvOffsets);
    }

    boolean isOf(@Nullable Object otherSend, @Nullable Object otherRecv) {
        return send == otherSend && recv == otherRecv;
    }

    /** Takes counts and displacements in items; false if any is missing or negative, which needs a closer look. */
    boolean fill(int[] sent, int[] sentAt, long sentBytes, int[] received, int[] receivedAt, long receivedBytes) {
        int ranks = sendCounts.length;
        if (sent.length < ranks || sentAt.length < ranks || received.length < ranks || receivedAt.length < ranks) {
            return false;
        }
        int signs = 0;
        // Not a counted loop, whose set-up would cost more than a few rounds do.
        for (int rank = 0; rank != ranks; rank = Math.incrementExact(rank)) {
            signs |= sent[rank] | sentAt[rank] | received[rank] | receivedAt[rank];
            sendCounts[rank] = sent[rank] * sentBytes;
            sendOffsets[rank] = sent[rank] == 0 ? 0 : sentAt[rank] * sentBytes;
            recvCounts[rank] = received[rank] * receivedBytes;
            recvOffsets[rank] = received[rank] == 0 ? 0 : receivedAt[rank] * receivedBytes;
        }
        return signs >= 0;
    }
}
