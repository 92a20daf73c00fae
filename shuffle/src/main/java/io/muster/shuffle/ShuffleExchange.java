package io.muster.shuffle;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.Request;
import io.muster.Span;
import io.muster.Status;
import io.muster.Type;
import io.muster.View;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/** A shuffle's memory and messages. For as long as it lasts, the ranks of a node hold a view of one another's pools. */
final class ShuffleExchange {
    private static final int POLLS_PER_PROBE = 8;

    final RecordBuffer pool;
    final ChunkWriter writer;

    private final Communicator ranks;
    private final Communicator node;
    private final ShuffleBudget budget;
    private final ShuffleSender sender;
    private final ChunkReader reader;
    private final View pools;

    /** By rank: where its chunks are read. */
    private final RecordBuffer[] buffers;

    private final RecordBuffer receiveBuffer;
    private final Request receive;
    private final BitSet writing = new BitSet();
    private boolean delivering;
    private long emptyPolls;

    ShuffleExchange(Communicator parent, ShuffleBudget budget, RecordHandler handler) {
        this.budget = budget;
        pool = new RecordBuffer(allocatePool(parent, budget));
        ranks = parent.dup();
        node = ranks.splitByNode();
        int size = ranks.size();

        long[] wholePool = new long[node.size()];
        Arrays.fill(wholePool, pool.span().count());
        pools = node.alltoallvView(Blocks.of(pool.span(), wholePool, new long[node.size()]));

        receiveBuffer = RecordBuffer.allocate(budget.chunkBytes());
        buffers = new RecordBuffer[size];
        for (int rank = 0, member = 0; rank < size; rank++) {
            buffers[rank] = ranks.nodeOf(rank) == ranks.nodeOf(ranks.rank())
                    ? new RecordBuffer(pools.from(member++))
                    : receiveBuffer;
        }
        sender = new ShuffleSender(ranks);
        writer = new ChunkWriter(ranks, pool, budget, sender);
        reader = new ChunkReader(size, budget.chunkBytes(), budget.bytes() / size, handler);
        receive = ranks.persistent().receive(receiveBuffer.span(), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
        receive.start();
        writing.set(0, size);
    }

    /** All ranks get their pool, or all throw and the communicator goes on. */
    private static Span allocatePool(Communicator ranks, ShuffleBudget budget) {
        Span pool = Span.EMPTY;
        MusterException refusal = null;
        try {
            pool = ranks.allocateShared(Type.BYTE, (long) budget.chunks() * budget.chunkBytes());
        } catch (MusterException e) {
            refusal = e;
        }
        long refused = ranks.allreduce(refusal == null ? -1L : ranks.rank(), Op.MAX);
        if (refused >= 0) {
            pool.close();
            throw new IllegalArgumentException(
                    "rank " + refused + " has no shared memory for a budget of " + budget.bytes()
                            + " bytes. Lower the budget.",
                    refusal);
        }
        return pool;
    }

    boolean isDelivering() {
        return delivering;
    }

    void endWrites() {
        for (int destination = 0; destination < ranks.size(); destination++) {
            writer.flush(destination);
            sender.send(destination, ShuffleProtocol.END, Span.EMPTY);
        }
    }

    /** Whether every rank has ended its writes, and every chunk has been read. */
    boolean isFinished() {
        return writing.isEmpty() && IntStream.range(0, ranks.size()).noneMatch(writer::hasLent);
    }

    /** Handles one message; false if none had come and {@code waits} is not set. */
    boolean handleNext(boolean waits) {
        if (!waits && !receive.test()) {
            watchNextNeededRank();
            return false;
        }
        Status message = receive.await().status();
        int source = message.source();
        switch (message.tag()) {
            case ShuffleProtocol.RETURN -> writer.takeBack(source);
            case ShuffleProtocol.END -> writing.clear(source);
            case ShuffleProtocol.COPY -> deliver(source, 0);
            default -> deliver(source, (long) (message.tag() - ShuffleProtocol.LEND) * budget.chunkBytes());
        }
        if (isFinished()) {
            sender.awaitAll();
        } else {
            receive.start();
        }
        return true;
    }

    /** Fails the whole group. */
    void abort(String reason) {
        ranks.abort(reason);
    }

    void close() {
        try (ranks;
                node;
                pool;
                receiveBuffer;
                reader) {
            Arrays.stream(buffers).filter(buffer -> buffer != receiveBuffer).forEach(RecordBuffer::close);
            pools.close();
        }
    }

    /** A receive from any rank does not notice that one has closed while others remain. A probe for that rank does. */
    private void watchNextNeededRank() {
        if (++emptyPolls % POLLS_PER_PROBE == 0) {
            int rank = (int) (emptyPolls / POLLS_PER_PROBE % ranks.size());
            if (writing.get(rank) || writer.hasLent(rank)) {
                ranks.tryProbe(rank, Communicator.ANY_TAG);
            }
        }
    }

    private void deliver(int source, long chunk) {
        // It stays set if the handler throws: the rest of that chunk is lost, so the shuffle must not go on.
        delivering = true;
        reader.deliver(source, buffers[source], chunk);
        delivering = false;
        sender.send(source, ShuffleProtocol.RETURN, Span.EMPTY);
    }
}
