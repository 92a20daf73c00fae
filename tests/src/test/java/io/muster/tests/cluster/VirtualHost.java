package io.muster.tests.cluster;

import io.muster.tests.support.Command;
import io.muster.tests.support.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A machine made of namespaces: its own network, processes, name, {@code /dev/shm} and {@code /run}. It has loopback
 * alone until it is wired to another. All that runs on it ends when it is closed, or when this JVM ends.
 */
final class VirtualHost implements AutoCloseable {
    /** JVMs name files in the last of these directories by process ID, which two hosts would clash over. */
    private static final String BOOT = """
            mount -t tmpfs tmpfs /dev/shm
            mount -t tmpfs -o mode=755 tmpfs /run
            mkdir -p /tmp/hsperfdata_root
            mount -t tmpfs -o mode=755 tmpfs /tmp/hsperfdata_root
            echo "$0" >/proc/sys/kernel/hostname
            echo "127.0.0.1 localhost $0" >/run/hosts
            mount --bind /run/hosts /etc/hosts
            ip link set lo up
            echo ready
            cat
            exit
            """;

    private final Running boot;
    private final long init;
    private final List<Running> daemons = new ArrayList<>();

    VirtualHost(String name) {
        boot = Command.of("unshare", "--net", "--mount", "--uts", "--pid", "--fork", "--mount-proc", "--kill-child")
                .with("sh", "-ec", BOOT, name)
                .start();
        boot.awaitLines("ready", 1);
        init = programOf(boot);
    }

    /** The command, to be run on this host. */
    Command on(Command command) {
        return command.under("nsenter", "--target", Long.toString(init), "--net", "--mount", "--uts", "--pid", "--wd");
    }

    /** Entering a process namespace takes a fork, so the program is the child of what was started. */
    static long programOf(Running started) {
        return ProcessHandle.of(started.pid())
                .orElseThrow()
                .children()
                .findFirst()
                .orElseThrow()
                .pid();
    }

    String shell(String script) {
        return on(Command.of("sh", "-ec", script)).run().assertSuccess().out();
    }

    Running startDaemon(Command command) {
        Running daemon = on(command).deadline(Duration.ofMinutes(5)).start();
        daemons.add(daemon);
        return daemon;
    }

    /** Joins two hosts with a cable, on which this one is {@code NETWORK.1} and the other {@code NETWORK.2}. */
    void wireTo(VirtualHost other, String device, String network) {
        Command.of("ip", "link", "add", device, "netns", init, "type", "veth", "peer", device, "netns", other.init)
                .run()
                .assertSuccess();
        shell("ip address add " + network + ".1/24 dev " + device + "; ip link set " + device + " up");
        other.shell("ip address add " + network + ".2/24 dev " + device + "; ip link set " + device + " up");
    }

    /** The JVMs that run here, by the process IDs that the test sees. */
    List<Long> jvms() {
        Path namespace = processNamespace(init);
        return ProcessHandle.allProcesses()
                .map(ProcessHandle::pid)
                .filter(pid -> namespace.equals(processNamespace(pid)) && Running.isRunning(pid))
                .filter(pid -> Running.procFile(pid, "comm").equals("java\n"))
                .toList();
    }

    private static Path processNamespace(long pid) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + pid + "/ns/pid"));
        } catch (IOException gone) {
            return Path.of("");
        }
    }

    List<Path> sharedMemoryFiles() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("/proc/" + init + "/root/dev/shm"))) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    @Override
    public void close() {
        boot.close();
        daemons.forEach(Running::close);
    }
}
