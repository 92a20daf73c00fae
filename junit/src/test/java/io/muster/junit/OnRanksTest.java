package io.muster.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.muster.Communicator;
import io.muster.Op;
import io.muster.Span;
import io.muster.View;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;
import org.opentest4j.AssertionFailedError;

class OnRanksTest {
    private long preparedIn;

    @BeforeEach
    void prepare() {
        preparedIn = ProcessHandle.current().pid();
    }

    @OnRanks({1, 2, 5})
    void ranksAreThreadsThatShareOtherParameters(@TempDir Path directory, Communicator world) throws IOException {
        Files.createFile(directory.resolve("rank" + world.rank()));
        assertThat(world.allreduce(preparedIn, Op.SUM)).isEqualTo(world.size() * preparedIn);
        assertThat(directory.toFile().list()).hasSize(world.size());
    }

    @OnRanks(value = 2, processes = true, settings = "transport=tcp")
    void ranksAreProcessesOnRequest(Communicator world) {
        assertThat(preparedIn).isEqualTo(ProcessHandle.current().pid());
        assertThat(world.allreduce(preparedIn, Op.MIN)).isLessThan(world.allreduce(preparedIn, Op.MAX));
        assertThat(world.nodes()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"wrongOnThreads", "wrongInProcesses", "wrongInAView"})
    void aFailureNamesItsRankAndShowsOnlyItsAssertion(String sample) {
        assertThat(failureOf(sample))
                .hasMessage("rank 2 of 3 ranks: expected: <4> but was: <3>")
                .hasNoSuppressedExceptions()
                .isInstanceOfSatisfying(
                        AssertionFailedError.class,
                        unequal -> assertThat(unequal.getExpected().getValue()).isEqualTo(4));
    }

    @Test
    void aRankThatExitsIsTheCause() {
        assertThat(failureOf("exits")).hasMessageStartingWith("rank 1 of 2 ranks: its JVM exited with status 7");
    }

    @Test
    void aHangEndsWithTheStatusTable() {
        assertThat(failureOf("hangs"))
                .hasMessageContainingAll(
                        "did not end within 4000 ms",
                        "waits for",
                        "rank 0 waits in barrier #1 on world for rank 1, which is alive and outside Muster");
    }

    @Test
    void aFailedAssumptionAbortsTheTest() {
        assertThat(run("assumes").getTestsAbortedCount()).isOne();
    }

    @Test
    void aWrongAnnotationIsExplained() {
        assertThat(failureOf("noRanks")).hasMessageContaining("1 to 512 ranks, not on 0");
        assertThat(failureOf("noValue")).hasMessageContaining("Write name=value");
    }

    private static Throwable failureOf(String sample) {
        TestExecutionSummary summary = run(sample);
        assertThat(summary.getFailures()).hasSize(1);
        return summary.getFailures().get(0).getException();
    }

    private static TestExecutionSummary run(String sample) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectMethod(Samples.class, sample, Communicator.class))
                                .build(),
                        listener);
        return listener.getSummary();
    }

    /** Tests that are meant to fail. The build leaves nested classes alone. */
    static class Samples {
        @OnRanks(3)
        void wrongOnThreads(Communicator world) {
            if (world.rank() == 2) assertEquals(4, world.size());
            world.barrier();
        }

        @OnRanks(value = 3, processes = true)
        void wrongInProcesses(Communicator world) {
            wrongOnThreads(world);
        }

        @OnRanks(3)
        void wrongInAView(Communicator world) {
            try (View view = world.bcastView(world.rank() == 0 ? Span.of(new long[] {3}) : Span.EMPTY, 0)) {
                if (world.rank() == 2) assertEquals(4, (int) view.from(0).getLong(0));
                world.barrier();
            }
        }

        @OnRanks(processes = true)
        void exits(Communicator world) {
            if (world.rank() == 1) System.exit(7);
            world.barrier();
        }

        @OnRanks(timeout = "4s")
        void hangs(Communicator world) throws InterruptedException {
            if (world.rank() == 1) Thread.currentThread().join();
            world.barrier();
        }

        @OnRanks
        void assumes(Communicator world) {
            assumeTrue(world.rank() == 0);
            world.barrier();
        }

        @OnRanks(0)
        void noRanks(Communicator world) {
            world.barrier();
        }

        @OnRanks(settings = "transport")
        void noValue(Communicator world) {
            world.barrier();
        }
    }
}
