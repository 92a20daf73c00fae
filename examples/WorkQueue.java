import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Serializer;
import io.muster.Span;
import io.muster.Type;
import io.muster.Window;
import java.io.Serializable;
import java.util.Comparator;
import java.util.function.BinaryOperator;

/**
 * Finds the longest Collatz sequence that starts below a limit. Tasks differ in length, so each rank takes the next
 * from a counter in a window when it is free. Each node has a counter of its own, and a share of the tasks.
 *
 * <pre>bin/muster run -n 4 examples/WorkQueue.java [LIMIT]</pre>
 */
public final class WorkQueue {
    private static final int STARTS_PER_TASK = 1000;

    record Sequence(long start, int steps) implements Serializable {
        static Sequence from(long start) {
            int steps = 0;
            for (long n = start; n > 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) steps++;
            return new Sequence(start, steps);
        }
    }

    public static void main(String[] args) {
        if (args.length > 1 || (args.length == 1 && !args[0].matches("[1-9][0-9]{0,8}"))) {
            System.err.println("usage: WorkQueue [LIMIT], a whole number from 1");
            System.exit(2);
        }
        long limit = args.length > 0 ? Long.parseLong(args[0]) : 1_000_000;
        BinaryOperator<Sequence> longer =
                BinaryOperator.maxBy(Comparator.comparingInt(Sequence::steps).thenComparingLong(each -> -each.start));

        try (Communicator world = Muster.join();
                Communicator node = world.splitByNode();
                Window window = node.allocateWindow(Type.LONG, node.rank() == 0 ? 1 : 0)) {
            Span counter = window.from(0);
            Sequence best = Sequence.from(1);
            while (true) {
                long task = counter.getAndAddLong(0, 1) * world.nodes() + world.nodeOf(world.rank());
                long first = task * STARTS_PER_TASK;
                if (first >= limit) break;
                for (long start = Math.max(1, first); start < Math.min(limit, first + STARTS_PER_TASK); start++) {
                    best = longer.apply(best, Sequence.from(start));
                }
            }
            best = world.objects(Serializer.java(Sequence.class)).allreduce(best, longer);
            if (world.rank() == 0) System.out.println(best.start + " takes " + best.steps + " steps");
        }
    }
}
