package io.muster.internal.launcher.study;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.lab.bench.BenchEvent;
import io.muster.internal.lab.bench.Effort;
import io.muster.internal.lab.bench.Pass;
import io.muster.internal.lab.bench.PassCodec;
import io.muster.internal.lab.bench.PassLauncher;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Task;
import io.muster.internal.lab.bench.Workload;
import io.muster.internal.lab.bench.rank.BenchRank;
import io.muster.internal.launcher.hosts.Placement;
import io.muster.internal.launcher.job.JobOptions;
import io.muster.internal.launcher.job.JobRunner;
import io.muster.internal.launcher.job.JobSpec;
import io.muster.internal.launcher.job.Output;
import io.muster.internal.launcher.program.Dialect;
import io.muster.internal.launcher.program.Program;
import io.muster.internal.select.Selection;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Starts the ranks of a benchmark, a job for each pass, and shows their progress on a terminal. */
final class BenchJobs implements PassLauncher {
    /** A job has failed, and has said why. */
    static final class Failed extends RuntimeException {
        private static final long serialVersionUID = 1;

        final int status;

        Failed(int status) {
            super("the job ended with status " + status);
            this.status = status;
        }
    }

    static final int DEFAULT_RANKS = 2;

    private static final String CLEAR_LINE = "\r\033[K";

    private final JobOptions options;
    private final List<Placement> placements;
    private final List<String> classPath;
    private final Workload work;
    private final Map<String, String> moreSettings = new HashMap<>();
    private final boolean onTerminal = stderrIsTerminal();
    private int passes;

    BenchJobs(JobOptions options, List<Placement> placements, UserAlgorithms user, Workload work) {
        this.options = options;
        this.placements = placements;
        this.classPath = user.classPath.isBlank() ? List.of() : List.of(user.classPath.split(File.pathSeparator));
        this.work = work;
    }

    int size() {
        return placements.stream().mapToInt(Placement::count).sum();
    }

    /** Gives the ranks of later passes a setting. */
    void set(String name, String value) {
        moreSettings.put(name, value);
    }

    /** Checks the settings here, where a mistake is one message and not one from each rank. */
    Catalogue catalogue(Catalogue algorithms) {
        return new Selection(job(List.of()).program().settingsOver(System.getenv()), algorithms).catalogue();
    }

    /** Refuses points whose buffers alone would not fit, rather than have the kernel end some process. */
    void checkMemory(List<Point> points) {
        long memory = ((com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                .getTotalMemorySize();
        for (Placement host : placements.stream().filter(Placement::local).toList()) {
            for (Point point : points) {
                double needed = IntStream.range(host.firstRank(), host.firstRank() + host.count())
                        .mapToDouble(rank -> 2.0 * Long.BYTES * (double) point.bufferWords(rank, work.traffic()))
                        .sum();
                if (needed > (double) memory) {
                    throw new IllegalArgumentException(
                            point + " needs " + ((long) needed >> 20) + " MiB of buffers, but" + " this machine has "
                                    + (memory >> 20) + " MiB. Take smaller sizes or fewer ranks.");
                }
            }
        }
    }

    @Override
    public List<BenchEvent> measure(List<Task> tasks, Effort effort) throws IOException, InterruptedException {
        Pass pass = new Pass(
                work, tasks, effort, placements.stream().map(Placement::count).toList());
        List<BenchEvent> findings = Collections.synchronizedList(new ArrayList<>());
        passes++;
        show("pass " + passes + ": starting " + size() + " ranks");
        int status =
                JobRunner.run(job(PassCodec.arguments(pass)), Output.lines((line, rank) -> receive(line, findings)));
        show("");
        if (status != 0) {
            throw new Failed(status);
        }
        return findings;
    }

    private JobSpec job(List<String> arguments) {
        Program program =
                new Program(BenchRank.class.getName(), classPath, new byte[0], List.of(), arguments, Dialect.OPENMPI);
        return options.job(placements, program).withSettings(moreSettings);
    }

    private void receive(String line, List<BenchEvent> findings) {
        BenchEvent finding = PassCodec.finding(line).orElse(null);
        if (finding == null) {
            System.err.println(line);
        } else if (finding instanceof BenchEvent.Started started) {
            show("pass " + passes + ", point " + started.number() + " of " + started.tasks() + ": " + started.point());
        } else {
            findings.add(finding);
        }
    }

    private void show(String progress) {
        if (onTerminal) {
            System.err.print(CLEAR_LINE + progress);
            System.err.flush();
        }
    }

    /** {@link System#console} tells only of stdin and stdout, and the latter is often a file of results. */
    private static boolean stderrIsTerminal() {
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException e) {
            return false;
        }
    }
}
