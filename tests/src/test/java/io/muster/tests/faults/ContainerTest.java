package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.Span;
import io.muster.Type;
import io.muster.spi.Collective;
import io.muster.tests.faults.ScriptedRanks.Task;
import io.muster.tests.support.Command;
import io.muster.tests.support.Trial;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The tight spots of containers. Mounts are made in a namespace of the test's own, which takes root. */
@Tag("system")
class ContainerTest {
    private static final Duration DEADLINE = Duration.ofSeconds(280);
    private static final Path SHM = Path.of("/dev/shm");

    @Test
    void sixteenRanksBcastFourTimesWhatTheSharedMemoryHolds() {
        Command job = Command.ranks(16, LargeBcast.class).deadline(DEADLINE);
        assertThat(withSharedMemory("64m", job).run().assertSuccess().lines())
                .hasSize(16)
                .containsOnly("right");
    }

    @Test
    void aFullDirectoryIsAnExceptionWithItsRemedy() {
        assertThat(withSharedMemory("8m", Command.java(Filler.class))
                        .run()
                        .assertSuccess()
                        .out())
                .isEqualTo("survived\n");
    }

    @Test
    void theDoctorFindsTooLittleSpace() {
        assertThat(withSharedMemory("8m", Command.muster("doctor", "-n", 16))
                        .run()
                        .assertStatus(1)
                        .out())
                .containsPattern("problem +directory .* 8.0 MiB free; 16 ranks need .*--shm-size");
    }

    @Test
    void sixtyFourProcessesMakeEveryCollective() {
        assertThat(Command.ranks(64, Everything.class, "-Xmx64m", "--set", "join-timeout=4m")
                        .deadline(DEADLINE)
                        .run()
                        .assertSuccess()
                        .lines())
                .containsExactly("64 ranks agree");
    }

    @Test
    void twoRanksUnderHalfACpuDoNotSpinAwayTheirQuota() throws IOException {
        Path cgroup = Files.createTempDirectory(ownCpuCgroup(), "muster");
        try {
            if (Files.exists(cgroup.resolve("cpu.max"))) {
                Files.writeString(cgroup.resolve("cpu.max"), "50000 100000");
            } else {
                assumeTrue(Files.exists(cgroup.resolve("cpu.cfs_quota_us")), "the cgroup has no CPU controller");
                Files.writeString(cgroup.resolve("cpu.cfs_quota_us"), "50000");
            }
            String micros = Command.java(Pace.class, 2)
                    .under("sh", "-c", "echo $$ >\"$0/cgroup.procs\" && exec \"$@\"", cgroup.toString())
                    .run()
                    .assertSuccess()
                    .out();
            assertThat(Long.parseLong(micros.strip())).isLessThan(Pace.WELL_BELOW_A_SLICE_MICROS);
        } finally {
            Files.delete(cgroup);
        }
    }

    private static Path ownCpuCgroup() throws IOException {
        Path own = Path.of("/sys/fs/cgroup");
        for (String line : Files.readAllLines(Path.of("/proc/self/cgroup"))) {
            String[] fields = line.split(":", 3);
            if (fields[1].matches("(.*,)?cpu(,.*)?")) {
                own = Path.of("/sys/fs/cgroup", fields[1], fields[2]);
                break;
            }
            if (fields[1].isEmpty()) own = Path.of("/sys/fs/cgroup", fields[2]);
        }
        assumeTrue(Files.isWritable(own), "no cgroup can be made in " + own);
        return own;
    }

    private static Command withSharedMemory(String size, Command command) {
        return command.under(
                "unshare", "--mount", "sh", "-c", "mount -t tmpfs -o size=$0 tmpfs /dev/shm && exec \"$@\"", size);
    }

    public static final class LargeBcast {
        public static void main(String[] args) {
            try (Communicator world = Muster.join();
                    Span data = Span.allocate(Type.LONG, 32 << 20)) {
                for (long index = 0; world.rank() == 0 && index < data.count(); index++) data.setLong(index, ~index);
                world.bcast(data, 0);
                long index = 0;
                while (index < data.count() && data.getLong(index) == ~index) index++;
                System.out.println(index == data.count() ? "right" : "wrong at " + index);
            }
        }
    }

    public static final class Everything {
        public static void main(String[] args) {
            try (Communicator world = Muster.join()) {
                Random alike = new Random(1);
                for (Collective collective : Collective.values()) {
                    Trial.random(alike, collective, world.size(), 5).check(world);
                }
                long ranks = world.allreduce(1L, Op.SUM);
                if (world.rank() == 0) System.out.println(ranks + " ranks agree");
            }
        }
    }

    /** Fills a small tmpfs under a group that runs, one that is forming, and those that come later. */
    public static final class Filler {
        public static void main(String[] args) throws IOException {
            Task<Communicator> early = Task.start(ScriptedRanks.member("forming", 0, 2, SHM)::join);
            Statuses.await(SHM, "the group is forming");
            try (ScriptedRanks group = ScriptedRanks.join("running", 3, SHM, "release-gather.threshold=0")) {
                Path ballast = fill();
                assertThat(Statuses.table(SHM)).contains("without rank 1", "running");
                assertFull(() -> group.rank(0).allocateShared(Type.BYTE, 1 << 20));
                assertFull(ScriptedRanks.member("new", 0, 1, SHM)::join);
                assertFull(ScriptedRanks.member("forming", 1, 2, SHM)::join);
                group.all(Filler::sum);
                group.all(world -> sum(world.dup()));

                group.rank(2).abort("enough");
                for (Task<?> survivor : group.start(Communicator::shrink, 0, 1)) {
                    assertThat(survivor.thrown()).hasMessageContainingAll("could not form", "/dev/shm is full");
                }
                Files.delete(ballast);
            }
            ScriptedRanks.member("forming", 1, 2, SHM).join().close();
            early.result().close();
            assertThat(SHM).isEmptyDirectory();
            System.out.println("survived");
        }

        private static void sum(Communicator world) {
            long[] values = new long[1 << 18];
            Arrays.fill(values, 1);
            world.allreduce(Span.of(values), Span.of(values), Op.SUM);
            assertThat(values).containsOnly(3);
        }

        private static Path fill() throws IOException {
            Path ballast = SHM.resolve("ballast");
            try (OutputStream out = Files.newOutputStream(ballast)) {
                out.write(new byte[(int) Files.getFileStore(SHM).getUsableSpace()]);
            }
            return ballast;
        }

        private static void assertFull(Runnable action) {
            assertThatThrownBy(action::run)
                    .isInstanceOf(MusterException.class)
                    .hasMessageMatching("/dev/shm is full: \\d+ bytes are needed .* and \\d+ are free.*--shm-size.*");
        }
    }
}
