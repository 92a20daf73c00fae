import io.muster.spi.Algorithm;
import io.muster.spi.Collective;
import io.muster.spi.Notes;
import io.muster.spi.PlanBuilder;
import io.muster.spi.Slice;
import java.util.Arrays;
import java.util.stream.IntStream;

/** An alltoallv in 2 log P messages a rank. docs/writing-an-algorithm.md walks through it. */
public final class TwoPhaseBruck implements Algorithm {
    @Override
    public Collective collective() {
        return Collective.ALLTOALLV;
    }

    @Override
    public String name() {
        return "my_bruck";
    }

    @Override
    public void plan(PlanBuilder plan) {
        // held[d] has to travel d ranks in all, one hop for each bit of d.
        Slice[] held = new Slice[plan.size()];
        Arrays.setAll(held, d -> plan.input().block(plan.rank() + d));
        for (int hop = 1; hop < plan.size(); hop *= 2) {
            forward(plan, held, hop);
        }
        for (int d = 0; d < plan.size(); d++) {
            plan.copy(held[d], plan.output().block(plan.rank() - d));
        }
    }

    private static void forward(PlanBuilder plan, Slice[] held, int hop) {
        int[] moving =
                IntStream.range(0, plan.size()).filter(d -> (d & hop) != 0).toArray();
        Slice leaving = plan.join(held).select(moving);

        // Phase one: the lengths.
        Notes sent = plan.notes(moving.length);
        Notes received = plan.notes(moving.length);
        plan.compute(() -> {
            for (int i = 0; i < moving.length; i++) {
                sent.set(i, leaving.block(i).bytes());
            }
        });
        plan.send(plan.rank() + hop, sent);
        plan.receive(plan.rank() - hop, received);
        plan.await(); // The lengths must have arrived before they size anything.

        // Phase two: the blocks.
        Slice arriving = plan.scratch(moving.length, i -> received.get(i));
        plan.send(plan.rank() + hop, leaving);
        plan.receive(plan.rank() - hop, arriving);
        plan.await();
        for (int i = 0; i < moving.length; i++) {
            held[moving[i]] = arriving.block(i);
        }
    }
}
