package io.muster.internal.lab.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.lab.report.Figures;
import io.muster.internal.lab.report.ProgressLine;
import io.muster.spi.Collective;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForkScheduleTest {
    private static final Point SMALL = Samples.point(Collective.BCAST, 2, 8);
    private static final Point LARGE = Samples.point(Collective.BCAST, 2, 64);
    private static final Point WIDE = Samples.point(Collective.BCAST, 4, 8);

    @Test
    void takesTheRanksInTurnAndAddsForksWhereTheCoresMoved() throws Exception {
        List<List<Point>> forks = new ArrayList<>();
        ForkLauncher ranks = (fork, tasks, effort, events) -> {
            forks.add(tasks.stream().map(Task::point).toList());
            for (Task task : tasks) {
                boolean moved = fork == 1 && task.point().equals(LARGE);
                events.accept(Samples.of(task.point(), fork, "a", moved ? Samples.FAR : Samples.NEAR, 100));
            }
        };
        Workload work = Samples.work(Workload.Buffers.PRIVATE, TimedReduction.LONG_SUM);
        List<Task> tasks = Stream.of(SMALL, LARGE, WIDE)
                .map(point -> new Task(point, List.of("a")))
                .toList();

        new ForkSchedule(ranks, work, List.of(), Effort.likePeer(1), new EventLog()).run(tasks, 2, 3);

        assertThat(forks)
                .containsExactly(
                        List.of(SMALL, LARGE), List.of(WIDE), List.of(SMALL, LARGE), List.of(WIDE), List.of(LARGE));
        assertThat(ForkSchedule.order(tasks, 2)).containsExactly(2, 4, 2, 4);
    }

    @Test
    void tellsTheTimeLeftByTheForksSoFar() {
        StringWriter log = new StringWriter();
        double[] now = {0};
        ProgressLine progress = new ProgressLine(new PrintWriter(log), false, List.of(2, 4, 2, 4), () -> now[0]);

        for (int seconds : new int[] {10, 50, 10, 50}) {
            now[0] += seconds / 2.0;
            progress.at(new BenchEvent.Started(SMALL, 0.5));
            now[0] += seconds / 2.0;
            progress.forkEnded();
        }

        assertThat(log.toString().lines())
                .containsExactly(
                        "muster: fork 1 of 4 done, about 50 s left",
                        "muster: fork 2 of 4 done, about 60 s left",
                        "muster: fork 3 of 4 done, about 50 s left");
    }

    /** Ten seconds on two CPUs, of which the ranks use 12. A third CPU is not this process's to use. */
    @ParameterizedTest
    @CsvSource({"1250, 0, 2, false", "1700, 0, 2, true", "1700, 0, 1, false", "1200, 300, 2, true"})
    void aMachineIsBusyIfOthersTookTimeFromTheRanks(int ticks, int stolen, int ranks, boolean busy) {
        Fork fork = times(10, ticks, stolen, 1200).since(times(0, 0, 0, 0), 1, ranks, ranks, 1);

        assertThat(fork).isEqualTo(new Fork(1, ranks, 1, (ticks - 1200) / 1e3, stolen / 1e3, busy));
        assertThat(Figures.busy(List.of(fork)).isPresent()).isEqualTo(busy);
    }

    private static CpuTimes times(int wall, int ticks, int stolen, int own) {
        String machine = "cpu  9 9 9 9 9 9 9 9 0 0\ncpu0 " + ticks + " 0 0 7 0 0 0 0 0 0\ncpu1 0 0 0 7 0 0 0 " + stolen
                + " 0 0\ncpu2 " + 100 * wall + " 0 0 7 0 0 0 0 0 0\nintr 5\n";
        return CpuTimes.parse(
                wall,
                BitSet.valueOf(new long[] {3}),
                machine,
                "7 (a b) c) S 1 1 1 0 -1 0 5 5 0 0 0 0 " + own + " 0 20 0");
    }
}
