package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.Communicator;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.internal.os.SharedFile;
import io.muster.tests.support.Command;
import io.muster.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What groups leave behind, and what they make of what they find. */
class FilesTest {
    @TempDir(factory = InSharedMemory.class)
    Path directory;

    /** With a size of 3, the two ranks are killed as they wait for a third to join. */
    @ParameterizedTest
    @CsvSource({"2, rank 1 waits", "3, forming"})
    @Tag("slow")
    void theNextJoinClearsWhatAKilledJobLeftButSparesALiveOne(int size, String verdict) throws IOException {
        try (ScriptedRanks live = ScriptedRanks.join("live", 2, directory);
                Running job = Command.ranks(2, StatusTest.Reader.class, "--set", "directory=" + directory)
                        .with(size)
                        .start()) {
            Statuses.await(directory, verdict, "job-");
            List<Long> ranks = job.descendantPids();
            job.signal("STOP");
            // Stopped first, or the second would see the first die and tidy up.
            ranks.forEach(pid -> Running.signal("STOP", pid));
            ranks.forEach(pid -> Running.signal("KILL", pid));
            job.signal("KILL");
            job.awaitGone(ranks);
            job.await("the locks to go", () -> !Statuses.table(directory).contains("job-"));
            assertThat(InSharedMemory.filesIn(directory)).hasSize(2);

            ScriptedRanks.join("next", 1, directory).close();
            assertThat(InSharedMemory.filesIn(directory)).containsExactly(fileOf("live", "status"));
            assertThat(Files.getPosixFilePermissions(fileOf("live", "status")))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
            live.all(Communicator::barrier);
        }
        assertThat(directory).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, 1 << 20})
    void staleAndTruncatedFilesAreNeverUsed(int bytes) throws IOException {
        byte[] junk = new byte[bytes];
        Arrays.fill(junk, (byte) 1);
        for (String kind : List.of("status", "bulk")) {
            Files.setPosixFilePermissions(
                    Files.write(fileOf("stale", kind), junk), PosixFilePermissions.fromString("rw-------"));
        }
        assertThat(Statuses.table(directory)).startsWith("No group");
        try (ScriptedRanks group = ScriptedRanks.join("stale", 2, directory)) {
            group.all(world -> assertThat(world.allreduce(2L, Op.SUM)).isEqualTo(4));
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void linksAndFilesThatOthersCanReadAreNotUsed() throws IOException {
        Path precious = Files.writeString(directory.resolve("precious"), "keep");
        Files.setPosixFilePermissions(precious, PosixFilePermissions.fromString("rw-------"));
        Files.createSymbolicLink(fileOf("link", "status"), precious);
        Files.createSymbolicLink(fileOf("bulk-link", "bulk"), precious);
        Path open = Files.writeString(fileOf("open", "status"), "keep");
        Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rw-rw-rw-"));

        assertThatThrownBy(ScriptedRanks.member("link", 0, 1, directory)::join)
                .isInstanceOf(MusterException.class)
                .hasMessageContainingAll("symbolic link", "Remove it");
        assertThatThrownBy(ScriptedRanks.member("open", 0, 1, directory)::join).hasMessageContaining("this user alone");
        ScriptedRanks.join("bulk-link", 2, directory).close();
        assertThat(Statuses.run(directory).assertSuccess().err()).contains("symbolic link", "this user alone");
        assertThat(List.of(precious, open)).allSatisfy(file -> assertThat(file).hasContent("keep"));
    }

    @Test
    @Tag("system")
    void aThousandJoinsLeaveDescriptorsThreadsAndMappingsAsTheyWere() {
        List<String> lines = Command.java(Rejoiner.class, directory)
                .deadline(Duration.ofMinutes(4))
                .run()
                .assertSuccess()
                .lines();
        long[] before =
                Stream.of(lines.get(0).split(" ")).mapToLong(Long::parseLong).toArray();
        long[] after =
                Stream.of(lines.get(1).split(" ")).mapToLong(Long::parseLong).toArray();
        assertThat(after[0]).as("descriptors").isLessThanOrEqualTo(before[0]);
        assertThat(after[1]).as("threads").isLessThanOrEqualTo(before[1] + 4);
        assertThat(after[2]).as("mappings").isLessThan(before[2] + 100);
        assertThat(after[3]).as("KiB of heap").isLessThan(before[3] + 1024);
        assertThat(directory).isEmptyDirectory();
    }

    private Path fileOf(String group, String kind) {
        return directory.resolve("muster-" + SharedFile.userId() + "-" + group + "." + kind);
    }

    /** Prints what the process holds after some joins, and after a thousand more. One in twenty uses TCP. */
    public static final class Rejoiner {
        public static void main(String[] args) throws IOException, InterruptedException {
            for (int joins : new int[] {40, 1000}) {
                for (int join = 0; join < joins; join++) {
                    Wiring wiring = join % 20 == 0 ? Wiring.TCP : Wiring.SHARED;
                    try (ScriptedRanks group = ScriptedRanks.join("again", 2, Path.of(args[0]), wiring.setting)) {
                        group.all(world -> world.allreduce(1L, Op.SUM));
                    }
                }
                for (int collection = 0; collection < 3; collection++) {
                    System.gc();
                    Thread.sleep(100);
                }
                Runtime runtime = Runtime.getRuntime();
                long heap = (runtime.totalMemory() - runtime.freeMemory()) >> 10;
                int mappings = Files.readAllLines(Path.of("/proc/self/maps")).size();
                System.out.println(entries("fd") + " " + entries("task") + " " + mappings + " " + heap);
            }
        }

        private static int entries(String name) {
            return Path.of("/proc/self", name).toFile().list().length;
        }
    }
}
