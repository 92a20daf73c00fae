package io.muster.tests.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.muster.Communicator;
import io.muster.Op;
import io.muster.Request;
import io.muster.Span;
import io.muster.Type;
import io.muster.junit.Ranks;
import io.muster.tests.support.SampleCall;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocationTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int ROUNDS = 10;
    private static final int MOST_SERIES = 20;

    /**
     * Some things allocate once, and at no fixed time: the first stall, a class that is loaded, a method that is handed
     * to the compiler. So series of rounds are run until one has no such event, in any call of any rank.
     *
     * <p>On one node every round has larger counts than any before. Across nodes some algorithms plan once per size, so
     * there two counts take turns.
     */
    @ParameterizedTest
    @CsvSource({"2, transport=auto", "3, transport=auto", "4, num-cliques=2"})
    void warmedUpCallsAllocateNothingButTheirRequest(int size, String settings) {
        Ranks.of(size).with(settings).run(world -> {
            long requestBytes = requestBytes(world);
            assertThat(requestBytes).isBetween(1L, 96L);
            for (int count : new int[] {30, 700, 20_000}) {
                Set<String> allocating = new TreeSet<>();
                int series = 0;
                do {
                    allocating.clear();
                    for (int round = series * ROUNDS; round < (series + 1) * ROUNDS; round++) {
                        for (Step step : steps(world, count + (world.nodes() == 1 ? round : round & 1), round & 1)) {
                            if (allocatedBy(step.call) > step.requests * requestBytes) {
                                allocating.add(step.name);
                            }
                        }
                    }
                } while (world.allreduce(allocating.size(), Op.SUM) > 0 && ++series < MOST_SERIES);
                assertThat(allocating)
                        .as("calls that allocate at a count of about %d", count)
                        .isEmpty();
            }
        });
    }

    private static long requestBytes(Communicator world) {
        Request[] kept = new Request[1];
        return LongStream.range(0, 5)
                .map(each -> allocatedBy(() -> kept[0] = world.persistent().barrier()))
                .min()
                .orElseThrow();
    }

    private static long allocatedBy(Runnable call) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        call.run();
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    private static List<Step> steps(Communicator world, int count, int root) {
        List<Step> steps = new ArrayList<>();
        for (SampleCall call : SampleCall.all(world, count, root)) {
            Request persistent = call.nonblocking().apply(world.persistent());
            steps.add(new Step(call.name(), 0, call.blocking()));
            steps.add(new Step(
                    "persistent " + call.name(), 0, () -> persistent.start().await()));
            // A request copies the arrays of an alltoallw.
            if (!call.name().equals("alltoallw")) {
                steps.add(new Step(
                        "async " + call.name(),
                        1,
                        () -> call.nonblocking().apply(world.async()).await()));
            }
        }
        Span in = Span.of(new long[count]);
        Span out = Span.allocate(Type.LONG, count);
        int next = (world.rank() + 1) % world.size();
        int previous = (world.rank() + world.size() - 1) % world.size();
        Request exchange = world.persistent().sendrecv(in, next, 0, out, previous, 0);
        steps.add(new Step("scalar allreduce", 0, () -> world.allreduce(1.5, Op.MIN)));
        steps.add(new Step("persistent sendrecv", 0, () -> exchange.start().await()));
        steps.add(new Step("async messages", 2, () -> {
            Request receive = world.async().receive(out, Communicator.ANY_SOURCE, count);
            world.async().send(in, next, count).await();
            receive.await();
        }));
        return steps;
    }

    private record Step(String name, int requests, Runnable call) {}
}
