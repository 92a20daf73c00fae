package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Embedded ranks that are killed or paused. */
class DeathTest {
    private static final Crew CREW = new Crew();

    /** Far above the usual few hundredths of a second, for a loaded machine. */
    private static final Duration PROMPTLY = Duration.ofSeconds(10);

    private static final Duration PAUSE = Duration.ofSeconds(Long.getLong("pause.seconds", 3));

    @TempDir(factory = InSharedMemory.class)
    Path directory;

    private boolean tidy;

    @AfterEach
    void dismissAfterAFailedTest() {
        if (!tidy) CREW.close();
    }

    @AfterAll
    static void dismiss() {
        CREW.close();
    }

    @ParameterizedTest
    @CsvSource({"SHARED, 0", "SHARED, 2", "TCP, 0", "MIXED, 3"})
    void survivorsNameTheKilledRankAndShrink(Wiring wiring, int victim) throws IOException {
        CREW.form("sums", 4, directory, wiring.setting);
        killDuringSums(victim);
        shrinkAndCheck();
        closeAndCheck();
    }

    @Test
    @Tag("slow")
    void survivorsOnSeveralMachinesShrinkTwiceWithoutTheirRendezvousHost() throws IOException {
        String rendezvous = Wiring.unusedAddress();
        List<Path> machines =
                List.of(Files.createDirectory(directory.resolve("a")), Files.createDirectory(directory.resolve("b")));
        CREW.form("sums", 4, rank -> "directory=" + machines.get(rank % 2) + " rendezvous=" + rendezvous);
        for (int death = 0; death < 2; death++) {
            killDuringSums(0);
            shrinkAndCheck();
        }
        closeAndCheck();
    }

    @ParameterizedTest
    @EnumSource(names = {"SHARED", "MIXED"})
    @Tag("slow")
    void aRankThatDiesAfterItWasChosenIsLeftOut(Wiring wiring) throws Exception {
        CREW.form("sums", 4, directory, wiring.setting);
        killDuringSums(1);
        Worker first = CREW.members.get(0);
        Worker last = CREW.members.get(2);
        first.tell("shrink");
        last.tell("shrink");
        Thread.sleep(200);
        // The last rank has reported, so the first proposes it once the middle one reports too.
        last.signal("STOP");
        CREW.members.get(1).tell("shrink");
        Thread.sleep(200);
        CREW.kill(last);
        checkShrunk();
        closeAndCheck();
    }

    @Test
    void aSurvivorThatClosesIsLeftOut() throws IOException {
        CREW.form("sums", 4, directory, Wiring.TCP.setting);
        killDuringSums(3);
        Worker leaver = CREW.members.remove(0);
        CREW.tell("shrink");
        leaver.tell("close");
        leaver.answer().assertOk();
        checkShrunk();
        closeAndCheck();
    }

    @Test
    void aDeathIsNoticedWhileASlowerRankIsAwaited() throws IOException {
        CREW.form("slow", 3, directory, Wiring.SHARED.setting);
        CREW.kill(CREW.members.get(1));
        CREW.members.get(0).tell("barrier");
        CREW.members.get(0).answer().assertPeerFailed(1);
        closeAndCheck();
    }

    /** The pause outlasts the link timeout: a stopped process's kernel still answers. */
    @Test
    @Tag("slow")
    void aPausedRankIsNotDeclaredDead() throws Exception {
        CREW.form("pause", 4, directory, Wiring.MIXED.setting + " link-timeout=2s");
        CREW.start("sums");
        CREW.members.get(1).signal("STOP");
        Thread.sleep(PAUSE.toMillis());
        assertThat(Statuses.table(directory)).contains("rank 1, which is alive but stopped");
        assertThat(CREW.members).noneMatch(Worker::hasAnswer);
        CREW.members.get(1).signal("CONT");
        CREW.perform("stop");
        closeAndCheck();
    }

    private static void killDuringSums(int victim) {
        CREW.start("sums");
        long start = System.nanoTime();
        CREW.kill(CREW.members.get(victim));
        for (Worker.Answer answer : CREW.answers()) {
            assertThat(answer.assertPeerFailed(victim).text()).startsWith("rank " + victim + " ");
        }
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(PROMPTLY);
    }

    private static void shrinkAndCheck() {
        CREW.tell("shrink");
        checkShrunk();
    }

    private static void checkShrunk() {
        CREW.answers().forEach(Worker.Answer::assertOk);
        CREW.checkMembership();
        CREW.perform("trials 1 2");
    }

    private void closeAndCheck() throws IOException {
        CREW.perform("close");
        assertThat(InSharedMemory.filesIn(directory)).isEmpty();
        tidy = true;
    }
}
