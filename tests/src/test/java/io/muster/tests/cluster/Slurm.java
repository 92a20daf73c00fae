package io.muster.tests.cluster;

import io.muster.tests.support.Command;
import io.muster.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A Slurm cluster of one node on a test host. All its state is in that host's {@code /run}. */
final class Slurm {
    private static final String CONFIGURATION = """
            ClusterName=test
            SlurmctldHost=%1$s(127.0.0.1)
            SlurmUser=root
            AuthInfo=socket=/run/munge.socket
            StateSaveLocation=/run/slurm-state
            SlurmdSpoolDir=/run/slurm-spool
            ProctrackType=proctrack/linuxproc
            TaskPlugin=task/none
            MpiDefault=none
            MailProg=/bin/true
            SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU
            SchedulerParameters=batch_sched_delay=0
            SlurmdParameters=config_overrides
            ReturnToService=2
            NodeName=%1$s NodeAddr=127.0.0.1 CPUs=8
            PartitionName=all Nodes=ALL Default=YES State=UP
            """;

    private final VirtualHost host;
    private final Path configuration;

    Slurm(VirtualHost host, String hostName, Path directory) throws IOException {
        this.host = host;
        configuration = Files.writeString(directory.resolve("slurm.conf"), CONFIGURATION.formatted(hostName));
        // The resolver takes a host with only 127.0.0.1 to have no IPv4.
        host.shell("""
                ip address add 127.0.0.2/8 dev lo
                mkdir /run/slurm-state /run/slurm-spool
                /usr/sbin/mungekey --create --keyfile=/run/munge.key
                /usr/sbin/munged --key-file=/run/munge.key --socket=/run/munge.socket --pid-file=/run/munge.pid \\
                    --log-file=/run/munge.log --seed-file=/run/munge.seed
                """);
        host.startDaemon(Command.of("/usr/sbin/slurmctld", "-D", "-f", configuration));
        Running node = host.startDaemon(Command.of("/usr/sbin/slurmd", "-D", "-f", configuration));
        node.await(
                "the node to be idle",
                () -> client(Command.of("sinfo", "-h", "-o", "%t")).run().out().equals("idle\n"));
    }

    /** A command such as {@code srun}, pointed at this cluster. */
    Command client(Command command) {
        return host.on(command.env("SLURM_CONF", configuration));
    }
}
