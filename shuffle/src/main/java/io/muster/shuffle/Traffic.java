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
final class Traffic {
    final Window pool;
    final Outflow outflow;

    private final Communicator ranks;
    private final Communicator node;
    private final Budget budget;
    private final Courier courier;
    private final Inflow inflow;
    private final View pools;

    /** By rank: where its chunks are read. */
    private final Window[] windows;

    private final Window arrival;
    private final Request receive;
    private final BitSet writing = new BitSet();
    private boolean delivering;

    Traffic(Communicator parent, Budget budget, RecordHandler handler) {
        this.budget = budget;
        pool = new Window(allocatePool(parent, budget));
        ranks = parent.dup();
        node = ranks.splitByNode();
        int size = ranks.size();

        long[] wholePool = new long[node.size()];
        Arrays.fill(wholePool, pool.span().count());
        pools = node.alltoallvView(Blocks.of(pool.span(), wholePool, new long[node.size()]));

        arrival = Window.allocate(budget.chunkBytes());
        windows = new Window[size];
        for (int rank = 0, member = 0; rank < size; rank++) {
            windows[rank] =
                    ranks.nodeOf(rank) == ranks.nodeOf(ranks.rank()) ? new Window(pools.from(member++)) : arrival;
        }
        courier = new Courier(ranks);
        outflow = new Outflow(ranks, pool, budget, courier);
        inflow = new Inflow(size, budget.bytes() / size, handler);
        receive = ranks.persistent().receive(arrival.span(), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
        receive.start();
        writing.set(0, size);
    }

    /** All ranks get their pool, or all throw and the communicator goes on. */
    private static Span allocatePool(Communicator ranks, Budget budget) {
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
            outflow.flush(destination);
            courier.send(destination, Protocol.END, Span.EMPTY);
        }
    }

    /** Whether every rank has ended its writes, and every chunk has been read. */
    boolean isFinished() {
        return writing.isEmpty() && IntStream.range(0, ranks.size()).noneMatch(outflow::hasLent);
    }

    /** Handles one message; false if none had come and {@code waits} is not set. */
    boolean handleNext(boolean waits) {
        if (!waits && !receive.test()) {
            return false;
        }
        Status message = receive.await().status();
        int source = message.source();
        switch (message.tag()) {
            case Protocol.RETURN -> outflow.takeBack(source);
            case Protocol.END -> writing.clear(source);
            case Protocol.COPY -> deliver(source, 0);
            default -> deliver(source, (long) (message.tag() - Protocol.LEND) * budget.chunkBytes());
        }
        if (isFinished()) {
            courier.awaitAll();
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
                arrival;
                inflow) {
            Arrays.stream(windows).filter(window -> window != arrival).forEach(Window::close);
            pools.close();
        }
    }

    private void deliver(int source, long chunk) {
        // It stays set if the handler throws: the rest of that chunk is lost, so the shuffle must not go on.
        delivering = true;
        inflow.deliver(source, windows[source], chunk);
        delivering = false;
        courier.send(source, Protocol.RETURN, Span.EMPTY);
    }
}
