package io.muster.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.support.Command;
import io.muster.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs under the real launchers of MPICH, Open MPI and Slurm, on a host that has only loopback. */
@Tag("system")
class LaunchersTest {
    private static final String NAME = "alpha";

    @AutoClose
    private final VirtualHost host = new VirtualHost(NAME);

    @TempDir
    private Path directory;

    @Test
    void twoJobsOfMpiexecKeepApartThoughWrappedInScripts() {
        try (Running two = underMpiexec(2).start();
                Running three = underMpiexec(3).start()) {
            assertReports(two.await().assertSuccess().lines(), "aa");
            assertReports(three.await().assertSuccess().lines(), "aaa");
        }
    }

    private Command underMpiexec(int ranks) {
        return host.on(Command.java(Member.class)
                .under("mpiexec.mpich", "-n", Integer.toString(ranks), "sh", "-c", "\"$@\"; exit", "wrapper"));
    }

    @Test
    void mpiexecAcrossNodesNeedsARendezvous() {
        String[] twoNodes = {"mpiexec.mpich", "-launcher", "fork", "-hosts", "localhost," + NAME, "-n", "2"};

        assertThat(host.on(Command.java(Member.class).under(twoNodes)).run().out())
                .contains("mpiexec", "rendezvous", "secret-file");

        Command job = Command.java(Member.class).env("MUSTER_RENDEZVOUS", "localhost:24600");
        job.env("MUSTER_SECRET", "the job's own secret").under(twoNodes);
        assertReports(host.on(job).run().assertSuccess().lines(), "aa");
    }

    @Test
    void mpirun() {
        Command job = Command.java(Member.class)
                .env("TMPDIR", directory)
                .under("mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "-n", "3");
        assertReports(host.on(job).run().assertSuccess().lines(), "aaa");
    }

    @Test
    void slurmRunsStepsAndTheDocumentedScript() throws IOException {
        Slurm slurm = new Slurm(host, NAME, directory);
        Command step = Command.java(Member.class).under("srun", "-n", "3");
        assertReports(slurm.client(step).run().assertSuccess().lines(), "aaa");

        Path plain = executable("plain", "#!/bin/sh\nexec \"$@\"\n");
        assertReports(batch(slurm, plain), "a");

        String manual = Files.readString(Command.projectRoot().resolve("docs/clusters.md"));
        Matcher script = Pattern.compile("(?s)#!/bin/bash\n#SBATCH.*?(?=```)").matcher(manual);
        assertThat(script.find()).isTrue();
        assertReports(
                batch(slurm, executable("job", script.group().replaceAll("(?s)srun .*", "srun \"\\$@\"\n"))), "aa");
    }

    /** Runs the script in an allocation of two tasks, with a member's command as its arguments. */
    private List<String> batch(Slurm slurm, Path script) throws IOException {
        Path output = directory.resolve("output");
        Command job = Command.java(Member.class)
                .under("sbatch", "--wait", "--nodes=1", "--ntasks-per-node=2", "--output=" + output, script.toString())
                .directory(directory);
        int status = slurm.client(job).run().status();
        assertThat(status).as(Files.readString(output)).isZero();
        return Files.readAllLines(output);
    }

    private Path executable(String name, String text) throws IOException {
        Path file = Files.writeString(directory.resolve(name), text);
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private static void assertReports(List<String> lines, String nodes) {
        assertThat(lines).containsExactlyInAnyOrderElementsOf(Member.reportsOn(nodes));
    }
}
