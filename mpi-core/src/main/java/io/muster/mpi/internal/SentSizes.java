package io.muster.mpi.internal;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Span;
import java.util.Arrays;

/**
 * Tells the receivers of a blocking collective how many bytes each block has. MPI asks for exact receive counts, but
 * programs give larger ones and get away with it, while the engine needs the true sizes. Each answer overwrites the
 * last.
 */
final class SentSizes {
    private final Communicator engine;
    private final long[] one = new long[1];
    private final long[] outgoing;
    private final long[] incoming;
    private final Span oneSpan = Span.of(one);
    private final Span outgoingSpan;
    private final Span incomingSpan;

    SentSizes(Communicator engine) {
        this.engine = engine;
        outgoing = new long[engine.size()];
        incoming = new long[engine.size()];
        outgoingSpan = Span.of(outgoing);
        incomingSpan = Span.of(incoming);
    }

    long bcast(long bytes, int root) {
        one[0] = bytes;
        engine.bcast(oneSpan, root);
        return one[0];
    }

    long[] gather(long bytes, int root) {
        one[0] = bytes;
        engine.gather(oneSpan, incomingSpan, root);
        return incoming;
    }

    long[] allgather(long bytes) {
        one[0] = bytes;
        engine.allgather(oneSpan, incomingSpan);
        return incoming;
    }

    long scatter(Blocks sent, int root) {
        for (int rank = 0; engine.rank() == root && rank < outgoing.length; rank++) {
            outgoing[rank] = sent.count(rank);
        }
        engine.scatter(outgoingSpan, oneSpan, root);
        return one[0];
    }

    long[] alltoall(Blocks sent) {
        for (int rank = 0; rank < outgoing.length; rank++) {
            outgoing[rank] = sent.count(rank);
        }
        engine.alltoall(outgoingSpan, incomingSpan);
        return incoming;
    }

    /** For a call that cannot wait to ask: all ranks are taken to send as much as this one. */
    long[] allLike(long bytes) {
        Arrays.fill(incoming, bytes);
        return incoming;
    }

    static boolean areEqual(long[] sizes) {
        for (long bytes : sizes) {
            if (bytes != sizes[0]) {
                return false;
            }
        }
        return true;
    }
}
