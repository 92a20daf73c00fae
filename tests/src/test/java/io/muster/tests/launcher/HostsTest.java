package io.muster.tests.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.support.Command;
import io.muster.tests.support.Result;
import io.muster.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostsTest {
    @TempDir
    Path scratch;

    @Test
    void hostsShareASecretThatIsOnNoCommandLineAndALostHostEndsTheJob() throws IOException {
        try (Running job = Site.REMOTE.ranks(scratch, Actor.class).with("wait").start()) {
            job.awaitLines("ready", 3);
            long first = job.rankPid(0);
            long last = job.rankPid(2);
            for (String name : List.of("MUSTER_JOB", "MUSTER_RENDEZVOUS", "MUSTER_SECRET")) {
                assertThat(variable(last, name)).isEqualTo(variable(first, name));
            }
            String secret = variable(first, "MUSTER_SECRET");
            assertThat(secret).hasSize(64);
            List<Long> processes = job.descendantPids();
            assertThat(processes)
                    .noneMatch(pid -> Running.procFile(pid, "cmdline").contains(secret));
            assertThat(scratch.resolve("ssh.log"))
                    .content()
                    .contains(Site.SECOND)
                    .doesNotContain(secret);

            ProcessHandle agent =
                    ProcessHandle.of(last).flatMap(ProcessHandle::parent).orElseThrow();
            agent.destroyForcibly();
            assertThat(job.await().assertStatus(137).err())
                    .contains("muster: lost " + Site.SECOND)
                    .doesNotContain(secret);
            job.awaitGone(processes);
        }
    }

    private static String variable(long pid, String name) {
        return Stream.of(Running.procFile(pid, "environ").split("\0"))
                .filter(entry -> entry.startsWith(name + "="))
                .map(entry -> entry.substring(name.length() + 1))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aHostThatRefusesEndsTheJobThoughAnotherHangs() throws IOException {
        Path ssh = Site.script(
                scratch.resolve("ssh"),
                "#!/bin/sh\n[ $1 = hangs ] && exec sleep 600\necho 'Permission denied' >&2\nexit 255\n");
        Result result = Command.ranks(3, Actor.class, "--hosts", "localhost,hangs,refuses", "--ssh", ssh)
                .with("wait")
                .run();
        assertThat(result.assertStatus(255).err()).contains("Permission denied", "cannot start ranks on refuses");
    }

    @Test
    void aFailedRankIsNamedWithItsHost() throws IOException {
        Result result = Site.REMOTE.ranks(scratch, Actor.class).with("exit", 2).run();
        assertThat(result.assertStatus(3).err())
                .endsWith("muster: rank 2 on " + Site.SECOND + " exited with status 3\n");
    }

    @Test
    void anotherVersionIsRefused() throws IOException {
        Path ssh = Site.script(scratch.resolve("ssh"), "#!/bin/sh\necho 'muster agent, protocol 0'\ncat >/dev/null\n");
        Result result =
                Command.ranks(1, Actor.class, "--hosts", "old", "--ssh", ssh).run();
        assertThat(result.assertStatus(1).err()).contains("its Muster speaks protocol 0");
    }

    @Test
    void localNamesNeedNoSsh() throws IOException {
        Path hostfile = Files.writeString(scratch.resolve("hosts"), "localhost\r\n127.0.0.1 slots=1\r\n");
        Result result = Command.muster("run", "--hostfile", hostfile, "--ssh", "false", Actor.class.getName(), "cpus")
                .run();
        assertThat(result.assertSuccess().lines()).hasSize(2);
    }
}
