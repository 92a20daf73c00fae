package io.muster.tests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.muster.Muster;
import io.muster.Op;
import io.muster.tests.support.Running;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How groups form, and why they do not. */
class JoiningTest {
    @TempDir
    private Path directory;

    @AfterEach
    void noFileRemains() throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            assertThat(files).noneMatch(file -> file.getFileName().toString().startsWith("muster-"));
        }
    }

    @ParameterizedTest
    @CsvSource({"auto, 2, false, ababa", "auto, 3, true, aabbc", "auto, 9, false, abc", "tcp, 1, false, abc"})
    void settingsDivideAMachineIntoNodes(String transport, String cliques, String byBlock, String nodes)
            throws Exception {
        List<Muster.Group> members = inDirectory(nodes.length());
        members.forEach(member ->
                member.set("transport", transport).set("num-cliques", cliques).set("cliques-by-block", byBlock));
        assertThat(Threads.run(members, Member::tour)).isEqualTo(Member.reportsOn(nodes));
    }

    @ParameterizedTest
    @CsvSource({"aaa, 1, aaa", "abaab, 1, abaab", "aabaa, 2, acbac"})
    void ranksShareANodeIfTheySeeOneDirectory(String machines, String cliques, String nodes) throws Exception {
        List<Muster.Group> members = Threads.onMachines(machines, directory);
        members.forEach(member -> member.set("num-cliques", cliques));
        assertThat(Threads.run(members, Member::tour)).isEqualTo(Member.reportsOn(nodes));
    }

    @Test
    void joinsLeaveNoDescriptorOrThread() throws Exception {
        int descriptors = 0;
        for (int round = 0; round < 40; round++) {
            if (round == 2) descriptors = new File("/proc/self/fd").list().length;
            assertThat(Threads.run(Threads.onMachines("aab", directory), world -> "" + world.allreduce(1L, Op.SUM)))
                    .containsOnly("3");
        }
        assertThat(new File("/proc/self/fd").list()).hasSizeLessThan(descriptors + 10);
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(t -> t.getName().startsWith("muster-net"));
    }

    @Test
    void aMissingMemberIsNamed() throws Exception {
        List<Muster.Group> members = Threads.onMachines("abc", directory).subList(0, 2);
        members.forEach(member -> member.joinTimeout(Duration.ofSeconds(2)));
        assertAllFail(members, "CollectiveTimeoutException", "rank 2 of 3 did not join", "join-timeout");
    }

    @Test
    void twoClaimsOfOneRankAreNamed() throws Exception {
        List<Muster.Group> members = Threads.onMachines("abc", directory);
        members.get(2).rank(1);
        assertAllFail(members, "two members claim rank 1");
    }

    @Test
    void unequalSizesAreNamed() throws Exception {
        List<Muster.Group> members = Threads.onMachines("abc", directory);
        members.get(1).size(2);
        assertAllFail(members, "sizes differ: rank 0 says 3 but rank 1");
    }

    @Test
    void unequalSettingsAreNamed() throws Exception {
        List<Muster.Group> members = Threads.onMachines("abc", directory);
        members.get(2).set("selector", "mpich");
        assertAllFail(members, "the setting selector is 'tuned' on rank 0 but 'mpich' on rank 2");
    }

    @Test
    void oneMachinesTroubleIsToldToTheOthers() throws Exception {
        List<Muster.Group> members = Threads.onMachines("aab", directory);
        members.get(2).directory(directory.resolve("absent"));
        assertAllFail(members, directory.resolve("absent").toString());
    }

    @Test
    void aCancelledMemberDoesNotWaitForTheDeadline() throws Exception {
        Muster.Group member = Threads.onMachines("ab", directory).get(0).cancelWhen(() -> true);
        assertAllFail(List.of(member.joinTimeout(Duration.ofHours(1))), "cancelled");
    }

    @Test
    void aSecretFileReadsAlikeHoweverItWasSaved() throws Exception {
        List<Muster.Group> members = inDirectory(3);
        String address = Threads.freeAddress();
        members.forEach(member -> member.rendezvous(address));
        members.get(0).secret("open sesame".getBytes(UTF_8));
        members.get(1).set("secret-file", file("unix", "open sesame\n"));
        members.get(2).set("secret-file", file("windows", "\uFEFFopen sesame\r\n\r\n"));
        assertThat(Threads.run(members, Member::tour)).isEqualTo(Member.reportsOn("aaa"));
    }

    @Test
    void aMissingSecretIsExplained() throws Exception {
        Muster.Group member = inDirectory(2).get(0).rendezvous(Threads.freeAddress());
        assertAllFail(List.of(member), "needs a secret", "secret-file", "MUSTER_SECRET");
        assertAllFail(List.of(member.set("secret-file", file("blank", "\n"))), "blank is empty");
        assertAllFail(List.of(member.set("secret-file", directory + "/absent")), "absent cannot be read");
    }

    @Test
    void torchrunsVariablesAreEnoughOnOneNode() {
        try (Running first =
                Member.process(0, 2).env("MUSTER_DIRECTORY", directory).start()) {
            String second = Member.process(1, 2)
                    .env("MUSTER_DIRECTORY", directory)
                    .run()
                    .assertSuccess()
                    .out();
            assertThat(first.await().assertSuccess().out() + second).contains(Member.reportsOn("aa"));
        }
        assertThat(Member.process(0, 2)
                        .env("LOCAL_WORLD_SIZE", 1)
                        .run()
                        .assertStatus(1)
                        .out())
                .contains("torchrun has spread this job over several nodes", "MUSTER_RENDEZVOUS");
    }

    private List<Muster.Group> inDirectory(int size) {
        return IntStream.range(0, size)
                .mapToObj(rank -> Muster.group("threads").rank(rank).size(size).directory(directory))
                .toList();
    }

    private String file(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text).toString();
    }

    private static void assertAllFail(List<Muster.Group> members, String... causes) throws Exception {
        assertThat(Threads.run(members, world -> "joined"))
                .allSatisfy(outcome -> assertThat(outcome).contains(causes).doesNotContain("sesame"));
    }
}
