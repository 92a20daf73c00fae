package io.muster.internal.lab.bench.rank;

import io.muster.Communicator;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Workload;
import io.muster.internal.select.CannotRunException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The contenders at one point in one sweep, with their buffers. */
final class TimedPoint implements AutoCloseable {
    final List<TimedAlgorithm> contenders = new ArrayList<>();

    private final List<BenchBuffer> operands = new ArrayList<>();

    /** Each contender makes a call for every root, which takes it past any lazy set-up. */
    TimedPoint(PointRounds rounds, Map<String, Communicator> joins, Workload work, Stopwatch stopwatch) {
        Point point = rounds.point();
        // Contenders use the same pages, unless those must lie in each one's own region.
        boolean inRegion = work.buffers() == Workload.Buffers.SHARED || work.buffers() == Workload.Buffers.VIEW;
        for (Map.Entry<String, Communicator> join : joins.entrySet()) {
            String name = join.getKey();
            Communicator world = join.getValue();
            if (!rounds.contenders().contains(name)) {
                continue;
            }
            if (inRegion || operands.isEmpty()) {
                operands.add(0, new BenchBuffer(world, work, point));
                operands.add(0, new BenchBuffer(world, work, point));
            }
            try {
                TimedCall[] timedCalls = TimedCalls.of(world, work, stopwatch, point, operands.get(1), operands.get(0));
                TimedAlgorithm contender = new TimedAlgorithm(world, timedCalls, rounds.of(name));
                stopwatch.seconds(timedCalls, Math.max(2, timedCalls.length));
                contenders.add(contender);
            } catch (CannotRunException e) {
                rounds.skip(name, e.reason());
            } catch (IllegalStateException e) {
                throw new IllegalStateException(name + " at " + point + ": " + e.getMessage(), e);
            }
        }
    }

    @Override
    public void close() {
        contenders.forEach(TimedAlgorithm::keepCounts);
        operands.forEach(BenchBuffer::close);
    }
}
