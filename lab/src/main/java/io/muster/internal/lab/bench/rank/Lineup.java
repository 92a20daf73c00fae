package io.muster.internal.lab.bench.rank;

import io.muster.Communicator;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Skipped;
import io.muster.internal.lab.bench.Work;
import io.muster.internal.select.CannotRunException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The contenders at one point, with their buffers. */
final class Lineup implements AutoCloseable {
    /** Calls that take a contender past any lazy set-up. */
    private static final int FIRST_CALLS = 6;

    final List<Contender> contenders = new ArrayList<>();
    final List<Skipped> skipped = new ArrayList<>();

    private final List<Operand> operands = new ArrayList<>();

    Lineup(Point point, Map<String, Communicator> joins, Work work, Stopwatch stopwatch) {
        // Contenders use the same pages, unless those must lie in each one's own region.
        boolean inRegion = work.buffers() == Work.Buffers.SHARED || work.buffers() == Work.Buffers.VIEW;
        joins.forEach((name, world) -> {
            if (inRegion || operands.isEmpty()) {
                long words = point.bufferWords(world.rank(), world.size(), work.traffic());
                operands.add(0, new Operand(world, work, words));
                operands.add(0, new Operand(world, work, words));
            }
            try {
                Turn[] turns = Turns.of(world, work, stopwatch, point, operands.get(1), operands.get(0));
                Contender contender = new Contender(name, world, turns);
                stopwatch.seconds(turns, FIRST_CALLS);
                contenders.add(contender);
            } catch (CannotRunException e) {
                skipped.add(new Skipped(point, name, e.reason()));
            } catch (IllegalStateException e) {
                throw new IllegalStateException(name + " at " + point + ": " + e.getMessage(), e);
            }
        });
    }

    @Override
    public void close() {
        operands.forEach(Operand::close);
    }
}
