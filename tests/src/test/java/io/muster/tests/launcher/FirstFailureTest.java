package io.muster.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import io.muster.tests.support.Running;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs whose ranks have joined, so that one failure causes others. */
class FirstFailureTest {
    @TempDir
    Path regions;

    /** Rank 1 leaves in the way that the argument names, while the others are in barriers. */
    static final class Leaver {
        public static void main(String[] args) {
            try (Communicator world = Muster.join()) {
                world.barrier();
                System.out.println("ready");
                if (args[0].equals("visits")) return;
                if (args[0].equals("hangs")) Actor.park();
                while (world.rank() != 1 || args[0].equals("stays")) world.barrier();
                if (args[0].equals("throws")) {
                    new Thread(Actor::park).start();
                    throw new IllegalStateException("the first trouble");
                }
            }
            if (args[0].equals("exits-last")) {
                ProcessHandle launcher = ProcessHandle.current().parent().orElseThrow();
                while (launcher.children().count() > 1) Thread.yield();
                System.exit(3);
            }
        }
    }

    private Command job(String how) {
        return Command.ranks(3, Leaver.class, "--set", "directory=" + regions).with(how);
    }

    @AfterEach
    void noFileIsLeft() {
        assertThat(regions).isEmptyDirectory();
    }

    @Test
    void theCauseGivesTheStatusThoughItExitsLast() {
        assertThat(job("exits-last").run().assertStatus(3).err()).endsWith("muster: rank 1 exited with status 3\n");
    }

    @Test
    void anExceptionEndsItsRankThoughAnotherThreadLives() {
        assertThat(job("throws").run().assertStatus(1).err())
                .contains("Exception in rank 1: java.lang.IllegalStateException: the first trouble\n\tat ")
                .endsWith("muster: rank 1 exited with status 1\n");
    }

    @Test
    void aRankThatReturnsTooSoonIsNamed() {
        assertThat(job("returns").run().assertStatus(1).err()).contains("muster: rank 1 left the job early");
    }

    @Test
    void aKilledRankIsNamedAndNoTraceBuriesThat() {
        try (Running job = job("stays").start()) {
            job.awaitLines("ready", 3);
            Running.signal("KILL", job.rankPid(2));
            Result result = job.await().assertStatus(137);
            assertThat(result.err())
                    .endsWith("muster: rank 2 was killed by SIGKILL (status 137)\n")
                    .doesNotContain("\tat ");
        }
    }

    @Test
    void theLauncherClearsTheFilesOfRanksThatNeverClosed() {
        try (Running job = job("hangs").start()) {
            job.awaitLines("ready", 3);
            assertThat(regions).isNotEmptyDirectory();
            job.signal("TERM");
            job.await().assertStatus(143);
        }
    }

    @Test
    void theNextJobClearsTheFilesOfOneThatWasKilledOutright() {
        try (Running job = job("hangs").start()) {
            job.awaitLines("ready", 3);
            List<Long> ranks = job.descendantPids();
            job.signal("STOP");
            ranks.forEach(rank -> Running.signal("KILL", rank));
            job.signal("KILL");
            job.await();
            job.awaitGone(ranks);
        }
        assertThat(regions).isNotEmptyDirectory();
        Command.ranks(2, Leaver.class, "--set", "directory=" + regions)
                .with("visits")
                .run()
                .assertSuccess();
    }
}
