package io.muster.internal.launcher.study;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.lab.bench.BenchEvent;
import io.muster.internal.lab.bench.CpuTimes;
import io.muster.internal.lab.bench.Effort;
import io.muster.internal.lab.bench.EventLog;
import io.muster.internal.lab.bench.ForkCodec;
import io.muster.internal.lab.bench.ForkLauncher;
import io.muster.internal.lab.bench.ForkPlan;
import io.muster.internal.lab.bench.MachineInfo;
import io.muster.internal.lab.bench.Point;
import io.muster.internal.lab.bench.Ranking;
import io.muster.internal.lab.bench.Task;
import io.muster.internal.lab.bench.Workload;
import io.muster.internal.lab.bench.rank.BenchRank;
import io.muster.internal.lab.report.ProgressLine;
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
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Starts the ranks of a benchmark, a job for each fork, and shows their progress. */
final class BenchJobs implements ForkLauncher {
    /** A job has failed, and has said why. */
    static final class Failed extends RuntimeException {
        private static final long serialVersionUID = 1;

        final int status;

        Failed(int status) {
            super("the job ended with status " + status);
            this.status = status;
        }
    }

    private final JobOptions options;
    private final List<String> classPath;
    private final Workload work;
    private final PrintWriter err;
    private final Map<String, String> moreSettings = new HashMap<>();
    private volatile ProgressLine progress;

    BenchJobs(JobOptions options, UserAlgorithms user, Workload work, PrintWriter err) {
        this.options = options;
        this.classPath = user.classPath.isBlank() ? List.of() : List.of(user.classPath.split(File.pathSeparator));
        this.work = work;
        this.err = err;
        this.progress = progress(err, List.of());
    }

    private static ProgressLine progress(PrintWriter err, List<Integer> forks) {
        return new ProgressLine(err, stderrIsTerminal(), forks, () -> (double) System.nanoTime() / 1e9);
    }

    /** Takes the ranks of each fork to come, from which the time left follows. */
    void expect(List<Integer> forks) {
        progress = progress(err, forks);
    }

    void clearProgress() {
        progress.clear();
    }

    /** Gives the ranks of later forks a setting. */
    void set(String name, String value) {
        moreSettings.put(name, value);
    }

    /** Checks the settings here, where a mistake is one message and not one from each rank. */
    Catalogue catalogue(Catalogue algorithms) throws IOException {
        return new Selection(job(placements(1), List.of()).program().settingsOver(System.getenv()), algorithms)
                .catalogue();
    }

    /** Refuses points whose buffers alone would not fit, rather than have the kernel end some process. */
    void checkMemory(List<Point> points) throws IOException {
        long memory = ((com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                .getTotalMemorySize();
        for (Map.Entry<Integer, List<Point>> same :
                Ranking.grouped(points, Point::ranks).entrySet()) {
            List<Placement> placements = placements(same.getKey());
            for (Point point : same.getValue()) {
                double needed = localRanks(placements)
                        .mapToDouble(rank -> 2.0 * Long.BYTES * (double) point.bufferWords(rank, work.traffic()))
                        .sum();
                if (needed > (double) memory) {
                    throw new IllegalArgumentException(
                            point + " needs " + ((long) needed >> 20) + " MiB of buffers, but this machine has "
                                    + (memory >> 20) + " MiB. Take smaller sizes or fewer ranks.");
                }
            }
        }
    }

    @Override
    public void launch(int fork, List<Task> tasks, Effort effort, Consumer<BenchEvent> events)
            throws IOException, InterruptedException {
        int ranks = tasks.get(0).point().ranks();
        List<Placement> placements = placements(ranks);
        ForkPlan plan = new ForkPlan(
                fork,
                work,
                tasks,
                effort,
                placements.stream().map(Placement::count).toList());
        EventLog own = new EventLog();
        Consumer<BenchEvent> both = events.andThen(own::add);
        progress.at(new BenchEvent.Started(tasks.get(0).point(), 0));
        CpuTimes before = CpuTimes.now();
        int status = JobRunner.run(
                job(placements, ForkCodec.arguments(plan)), Output.lines((line, rank) -> receive(line, both)));
        if (status != 0) {
            progress.clear();
            throw new Failed(status);
        }
        int nodes = own.all(MachineInfo.class).get(0).nodes();
        events.accept(CpuTimes.now()
                .since(before, fork, ranks, (int) localRanks(placements).count(), nodes));
        progress.forkEnded();
    }

    private List<Placement> placements(int ranks) throws IOException {
        return options.placements(ranks, ranks);
    }

    private static IntStream localRanks(List<Placement> placements) {
        return placements.stream()
                .filter(Placement::local)
                .flatMapToInt(host -> IntStream.range(host.firstRank(), host.firstRank() + host.count()));
    }

    private JobSpec job(List<Placement> placements, List<String> arguments) {
        Program program =
                new Program(BenchRank.class.getName(), classPath, new byte[0], List.of(), arguments, Dialect.OPENMPI);
        return options.job(placements, program).withSettings(moreSettings);
    }

    private void receive(String line, Consumer<BenchEvent> events) {
        BenchEvent finding = ForkCodec.finding(line).orElse(null);
        if (finding == null) {
            System.err.println(line);
        } else if (finding instanceof BenchEvent.Started started) {
            progress.at(started);
        } else {
            events.accept(finding);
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
