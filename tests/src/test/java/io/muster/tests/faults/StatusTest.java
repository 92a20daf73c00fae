package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.Span;
import io.muster.Type;
import io.muster.tests.faults.ScriptedRanks.Task;
import io.muster.tests.support.Command;
import io.muster.tests.support.Running;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code muster status}, the log and the flight recorder say. */
class StatusTest {
    @TempDir(factory = InSharedMemory.class)
    Path directory;

    @Test
    void theVerdictNamesAllRanksThatAreBehind() {
        AtOnce.overEachWiring(wiring -> {
            try (ScriptedRanks group = ScriptedRanks.join(wiring.name(), 5, directory, wiring.setting)) {
                group.all(Communicator::barrier);
                group.rank(2).allocateShared(Type.BYTE, 64 << 20);
                List<Task<Communicator>> waiters = group.start(world -> world.allreduce(1L, Op.SUM), 0, 1, 3);
                String verdict = "ranks 0, 1, 3 wait in allreduce(1 LONG, SUM) #2 on world"
                        + " for ranks 2, 4, each of which is alive and outside Muster";
                assertThat(Statuses.await(directory, verdict, wiring.name()))
                        .containsPattern("\n  0 +\\d+ +waiting +allreduce.* #2 on world +\\w+.* +2, 4 +\\d+.\\d s ")
                        .containsPattern("\n  2 +\\d+ +outside +barrier #1 .* 6[45].\\d MiB\n");
                assertThat(Statuses.run(directory, "--format=json", wiring.name())
                                .out())
                        .startsWith("{\"version\":1,\"groups\":[{\"name\":\"" + wiring + "\",\"failed\":false,")
                        .contains("\"verdict\":\"" + verdict, "\"waits_for\":[2,4]", "\"waited_ms\":null")
                        .hasLineCount(1)
                        .endsWith("}]}]}\n");
                group.start(world -> world.allreduce(1L, Op.SUM), 2, 4).forEach(Task::result);
                waiters.forEach(Task::result);
                assertThat(Statuses.run(directory, wiring.name()).out()).endsWith("no rank is in a long wait\n");
            }
        });
    }

    @Test
    void aChainOfWaitsBeginsWithItsCause() {
        try (ScriptedRanks group = ScriptedRanks.join("chain", 3, directory)) {
            group.start(0, world -> world.receive(Span.of(new long[1]), 1, 5));
            group.start(1, world -> world.receive(Span.of(new long[1]), 2, 6));
            assertThat(Statuses.await(directory, "; rank 0 waits"))
                    .contains("\nrank 1 waits in receive(from=2, tag=6) on world for rank 2, which is alive and outside"
                            + " Muster; rank 0 waits in receive(from=1, tag=5) on world for rank 1, which is alive");
        }
    }

    @Test
    void formingAndFailedGroupsAreShownWithTheirTextMadeHarmless() {
        String name = "stage 7/\033[2J%";
        Task<Communicator> first = Task.start(ScriptedRanks.member(name, 0, 2, directory)::join);
        assertThat(Statuses.await(directory, "the group is forming, without rank 1"))
                .startsWith("stage 7/ [2J%\n");
        try (Communicator second = ScriptedRanks.member(name, 1, 2, directory).join();
                Communicator world = first.result()) {
            second.abort("bad\ninput");
            assertThat(Statuses.table(directory)).endsWith("the group has failed: rank 1 aborted: bad input\n");
            assertThat(Statuses.run(directory, "stage 8").assertStatus(1).err())
                    .contains("no group of yours named stage 8", "There are: stage 7/");
            assertThat(world.size()).isEqualTo(2);
        }
        assertThat(Statuses.table(directory)).startsWith("No group of yours runs in ");
    }

    @Test
    @Tag("slow")
    void watchFollowsALaunchedJobByItsProcessIdUntilItEnds() throws IOException {
        try (Running job = Command.ranks(2, Reader.class, "--set", "directory=" + directory)
                .start()) {
            Statuses.await(directory, "rank 1 waits in barrier #1 on world for rank 0");
            try (Running watch = Command.muster(
                            "status", job.pid(), "--watch", "--format", "json", "--directory", directory)
                    .start()) {
                assertThat(watch.awaitLines("{\"version\":1,", 2)).allMatch(line -> line.contains("rank 1 waits"));
                job.input().close();
                job.await().assertSuccess();
                assertThat(watch.await().assertSuccess().err()).contains("has ended");
            }
        }
    }

    @Test
    void aLongWaitIsLoggedOnceForAllItsRanks() throws InterruptedException {
        BlockingQueue<String> messages = new LinkedBlockingQueue<>();
        Logger logger = Logger.getLogger("io.muster");
        logger.setFilter(entry -> !messages.add(entry.getMessage()));
        try (ScriptedRanks group = ScriptedRanks.join("log", 3, directory, "warn-after=2s")) {
            List<Task<Communicator>> waiters = group.start(Communicator::barrier, 0, 1);
            assertThat(messages.poll(1, TimeUnit.MINUTES))
                    .startsWith("Rank 0 has waited ")
                    .endsWith("ranks 0, 1 wait in barrier #1 on world for rank 2, which is alive and outside Muster.");
            assertThat(messages.poll(1200, TimeUnit.MILLISECONDS)).isNull();
            group.rank(2).barrier();
            waiters.forEach(Task::result);
        } finally {
            logger.setFilter(null);
        }
    }

    @Test
    void slowCallsAndFailuresAreFlightRecorderEvents(@TempDir Path output) throws IOException {
        Path file = output.resolve("events.jfr");
        try (Recording recording = new Recording();
                ScriptedRanks group = ScriptedRanks.join("events", 2, directory)) {
            recording.start();
            Task<?> waiter = group.start(0, Communicator::barrier);
            Statuses.await(directory, "rank 0 waits");
            group.rank(1).abort("enough");
            assertThat(waiter.thrown()).isNotNull();
            recording.dump(file);
        }
        List<RecordedEvent> events = RecordingFile.readAllEvents(file);
        assertThat(events)
                .filteredOn("eventType.name", "io.muster.SlowCall")
                .singleElement()
                .satisfies(event -> {
                    assertThat(event.getString("call")).isEqualTo("barrier #1 on world");
                    assertThat(event.getDuration("waited")).isGreaterThanOrEqualTo(Duration.ofMillis(500));
                });
        assertThat(events)
                .filteredOn("eventType.name", "io.muster.Failure")
                .extracting(event -> event.getInt("rank") + ": " + event.getString("message"))
                .containsExactlyInAnyOrder("0: rank 1 aborted: enough", "1: rank 1 aborted: enough");
    }

    @Test
    void theDoctorPassesThisMachineAndGivesRemedies() {
        assertThat(Command.muster("doctor", "-n", 512, "--directory", directory.resolve("missing"))
                        .run()
                        .assertStatus(1)
                        .out())
                .containsPattern("problem +directory .*missing is not a directory .* name another");
        assertThat(Command.muster("doctor", "--directory", directory)
                        .under("taskset", "-c", Pace.oneCpu())
                        .run()
                        .assertSuccess()
                        .out())
                .containsPattern("warning +cpus +1 allowed.* Use fewer ranks")
                .containsPattern(
                        "ok +topology +1 socket, 1 NUMA node, 1 last-level cache, 1 core and 1 hardware thread")
                .containsPattern("ok +directory .*tmpfs")
                .containsPattern("ok +self-test");
        assertThat(directory).isEmptyDirectory();
    }

    /** Rank 0 keeps the others waiting until its input ends. An argument is a size to claim. */
    public static final class Reader {
        public static void main(String[] args) throws IOException {
            Muster.Group job = Muster.world();
            try (Communicator world = (args.length == 0 ? job : job.size(Integer.parseInt(args[0]))).join()) {
                System.in.readAllBytes();
                world.barrier();
            }
        }
    }
}
