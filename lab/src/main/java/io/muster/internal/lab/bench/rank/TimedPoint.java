package io.muster.internal.lab.bench.rank;

import io.muster.Communicator;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Skipped;
import io.muster.internal.lab.bench.Workload;
import io.muster.internal.select.CannotRunException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The contenders at one point, with their buffers. */
final class TimedPoint implements AutoCloseable {
    /** Calls that take a contender past any lazy set-up. */
    private static final int FIRST_CALLS = 6;

    final List<TimedAlgorithm> contenders = new ArrayList<>();
    final List<Skipped> skipped = new ArrayList<>();

    private final List<BenchBuffer> operands = new ArrayList<>();

    TimedPoint(Point point, Map<String, Communicator> joins, Workload work, Stopwatch stopwatch) {
        // Contenders use the same pages, unless those must lie in each one's own region.
        boolean inRegion = work.buffers() == Workload.Buffers.SHARED || work.buffers() == Workload.Buffers.VIEW;
        for (Map.Entry<String, Communicator> join : joins.entrySet()) {
            String name = join.getKey();
            Communicator world = join.getValue();
            if (inRegion || operands.isEmpty()) {
                long words = point.bufferWords(world.rank(), work.traffic());
                operands.add(0, new BenchBuffer(world, work, words));
                operands.add(0, new BenchBuffer(world, work, words));
            }
            try {
                TimedCall[] timedCalls = TimedCalls.of(world, work, stopwatch, point, operands.get(1), operands.get(0));
                TimedAlgorithm contender = new TimedAlgorithm(name, world, timedCalls);
                stopwatch.seconds(timedCalls, FIRST_CALLS);
                contenders.add(contender);
            } catch (CannotRunException e) {
                skipped.add(new Skipped(point, name, e.reason()));
            } catch (IllegalStateException e) {
                throw new IllegalStateException(name + " at " + point + ": " + e.getMessage(), e);
            }
        }
    }

    @Override
    public void close() {
        operands.forEach(BenchBuffer::close);
    }
}
