package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.Communicator;
import io.muster.Span;
import io.muster.tests.support.Command;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Waiting ranks leave the CPU to others. {@code -Dwait.seconds=30} waits longer. */
class IdlenessTest {
    private static final Duration WAIT = Duration.ofSeconds(Long.getLong("wait.seconds", 3));
    private static final Duration GAP = Duration.ofMillis(10);

    @Test
    @Tag("slow")
    void aRankThatWaitsLongOrOftenUsesUnderATwentiethOfACpu() {
        AtOnce.overEachWiring(wiring -> wiring.ranks(3).run(world -> {
            receive(world, Duration.ZERO, 300);
            receive(world, Duration.ofMillis(1100), 1);
            Duration once = receive(world, WAIT, 1);
            Duration often = receive(world, GAP, WAIT.dividedBy(GAP));
            if (world.rank() != 0) {
                assertThat(once).as("one long wait").isLessThan(WAIT.dividedBy(20));
                assertThat(often).as("many short waits").isLessThan(WAIT.dividedBy(20));
            }
        }));
    }

    @Test
    @Tag("slow")
    void ranksThatOutnumberTheCpusDoNotSpinAwayTheirSlices() {
        String micros = Command.java(Pace.class, 8)
                .under("taskset", "-c", Pace.oneCpu())
                .run()
                .assertSuccess()
                .out();
        assertThat(Long.parseLong(micros.strip())).isLessThan(Pace.WELL_BELOW_A_SLICE_MICROS);
    }

    private static Duration receive(Communicator world, Duration gap, long calls) {
        Span data = Span.of(new long[1]);
        return Pace.cpuTimeOf(() -> {
            for (long call = 0; call < calls; call++) {
                if (world.rank() == 0) LockSupport.parkNanos(gap.toNanos());
                world.bcast(data, 0);
            }
        });
    }
}
