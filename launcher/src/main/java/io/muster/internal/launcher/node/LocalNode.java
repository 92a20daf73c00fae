package io.muster.internal.launcher.node;

import io.muster.internal.bootstrap.Launch;
import io.muster.internal.launcher.hosts.LocalAddresses;
import io.muster.internal.launcher.program.Dialect;
import io.muster.internal.launcher.program.Jvm;
import io.muster.internal.launcher.program.Program;
import io.muster.internal.launcher.program.QuickStart;
import io.muster.internal.launcher.rank.RankMain;
import io.muster.internal.launcher.rank.RankNotice;
import io.muster.internal.os.Signals;
import io.muster.internal.profile.Profiling;
import io.muster.internal.profile.Recording;
import io.muster.internal.profile.TimeReport;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.status.StatusFile;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ranks that are children of this process. */
public final class LocalNode implements Node {
    /** How long a rank's shutdown hooks may take before it is killed. */
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final int KILLED = 137;

    private final Consumer<Event> events;
    private final Redirect input;
    private final List<RankProcess> ranks = new CopyOnWriteArrayList<>();
    private @Nullable TemporaryFile jar;
    private @Nullable TemporaryFile recordings;
    private OutputStream inputPipe = OutputStream.nullOutputStream();
    private boolean started;
    private boolean stopping;

    /** The rank that reads the input, if it is here, gets {@code input}. */
    public LocalNode(Consumer<Event> events, Redirect input) {
        this.events = events;
        this.input = input;
    }

    @Override
    public void findRendezvous(String name) {
        try {
            events.accept(new Event.Rendezvous(LocalAddresses.rendezvous(name)));
        } catch (IOException e) {
            events.accept(new Event.Broken("cannot find a port for rank 0 to listen on: " + e.getMessage(), 1));
        }
    }

    @Override
    public void start(NodeJob job) {
        started = true;
        List<Thread> watchers = new ArrayList<>();
        Settings settings = job.settings();
        Path regions = Path.of(job.directory()).resolve(settings.get(Settings.DIRECTORY));
        try {
            Path scratch = Path.of(System.getProperty("java.io.tmpdir"));
            TemporaryFile.sweep(scratch);
            TemporaryFile.sweep(regions);
            byte[] compiled = job.program().compiled();
            if (compiled.length > 0) jar = new TemporaryFile(scratch, ".jar", compiled);
            if (TimeReport.isWanted(settings)) recordings = new TemporaryFile(regions, ".calls", new byte[1]);
            File directory = workingDirectory(job);
            QuickStart quick = job.options().java().isEmpty()
                    ? QuickStart.of(
                            job.program().withJvmOptions(job.options().jvmOptions()),
                            directory == null ? Path.of("") : directory.toPath())
                    : QuickStart.NONE;
            for (int index = 0; index < job.count(); index++) {
                Process process =
                        builder(job, index, quick).directory(directory).start();
                RankProcess rank = new RankProcess(job.firstRank() + index, process);
                if (rank.rank == job.options().inputRank()) inputPipe = process.getOutputStream();
                ranks.add(rank);
                watchers.add(Daemons.start(
                        "rank-" + rank.rank, () -> watch(rank, job.program().dialect())));
            }
        } catch (IOException e) {
            int rank = job.firstRank() + ranks.size();
            events.accept(new Event.Broken("cannot start rank " + rank + ": " + e.getMessage(), 1));
        }
        Daemons.start("node", () -> {
            for (Thread watcher : watchers) watcher.join();
            try {
                cleanUp(job, regions);
            } finally {
                events.accept(new Event.Finished());
            }
        });
    }

    /** Null stands for this process's own directory. */
    private @Nullable File workingDirectory(NodeJob job) {
        String own = System.getProperty("user.dir");
        if (job.directory().equals(own)) return null;
        File wanted = new File(job.directory());
        if (wanted.isDirectory()) return wanted;
        events.accept(new Event.Note("there is no directory " + wanted + ", so ranks start in " + own));
        return null;
    }

    private ProcessBuilder builder(NodeJob job, int index, QuickStart quick) {
        Program program = job.program();
        RankOptions options = job.options();
        int rank = job.firstRank() + index;
        String jarPath = jar == null ? "" : jar.path().toString();
        List<String> classPath = new ArrayList<>(program.classPath());
        if (jar != null) classPath.add(0, jarPath);
        classPath.addAll(0, job.dialectPath());
        List<String> arguments = new ArrayList<>(program.dialect().leadingArguments(rank, job.size()));
        arguments.addAll(program.arguments());

        boolean ownJava = options.java().isEmpty();
        List<String> command = new ArrayList<>(List.of(ownJava ? Jvm.executable() : options.java()));
        command.addAll(Jvm.ACCESS_OPTIONS);
        if (ownJava) command.addAll(Jvm.optionsOfThisVersion());
        command.addAll(Jvm.optionsForCompiler());
        command.addAll(Jvm.optionsForCrowding(job.count(), Runtime.getRuntime().availableProcessors()));
        command.addAll(quick.options());
        if (recordings != null) command.add("-D" + Profiling.LAUNCHERS_FILE + "=" + recordings.path());
        command.addAll(program.jvmOptions());
        command.addAll(options.jvmOptionsOf(rank));
        command.addAll(List.of("-cp", quick.classPath(classPath)));
        command.addAll(RankMain.command(options.bind(), index, jarPath, program.mainClass(), arguments));

        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(job.environment());
        builder.environment().put("MUSTER_RANK", Integer.toString(rank));
        builder.environment().putAll(Launch.variablesOfMpirun(rank, job.size(), index, job.count()));
        return builder.redirectInput(rank == options.inputRank() ? input : Redirect.from(new File("/dev/null")));
    }

    private void watch(RankProcess rank, Dialect dialect) throws InterruptedException {
        int status = rank.watch(events);
        boolean misfits = rank.told(RankNotice.Topic.OTHER_DIALECT).length > 0;
        int[] causes = rank.told(RankNotice.Topic.CAUSE);
        events.accept(new Event.Exited(
                rank.rank,
                status,
                causes.length == 0 ? Event.NO_RANK : causes[0],
                rank.told(RankNotice.Topic.SURVIVED),
                rank.told(RankNotice.Topic.STARTED).length > 0 && !misfits,
                status == KILLED
                        ? HeapAdvice.of(ranks)
                        : misfits ? ". The program " + dialect.other().advice() : ""));
    }

    private void cleanUp(NodeJob job, Path regions) {
        if (jar != null) jar.delete();
        if (recordings != null) sendRecordings(recordings);
        // Ranks that close remove their own files, and a sweep loads JNA, which is slow: so look first.
        String name = job.environment().get("MUSTER_JOB");
        String[] left = regions.toFile().list((parent, file) -> file.contains(name));
        boolean failed = ranks.stream().anyMatch(rank -> rank.process.exitValue() != 0);
        if (left != null && (failed || left.length > 0)) StatusFile.sweep(regions);
    }

    private void sendRecordings(TemporaryFile file) {
        Map<Integer, Long> ends = ranks.stream().collect(Collectors.toMap(rank -> rank.rank, RankProcess::endedAt));
        try {
            int unrecorded = Recording.readAll(
                    file.channel(),
                    rank -> ends.getOrDefault(rank, System.nanoTime()),
                    bytes -> events.accept(new Event.Recorded(bytes, HostClock.SAME)));
            if (unrecorded > 0) {
                events.accept(new Event.Note("the calls of " + unrecorded + " later joins were not recorded, for lack"
                        + " of room. Join less often, or lower the setting trace-calls."));
            }
        } catch (IOException e) {
            events.accept(new Event.Note("cannot read the recorded calls: " + e.getMessage()));
        } finally {
            file.delete();
        }
    }

    /** The input of the rank that reads one, where that is a pipe. */
    OutputStream inputPipe() {
        return inputPipe;
    }

    @Override
    public void signal() {
        for (RankProcess rank : ranks) {
            if (rank.process.isAlive()) Signals.sendIfHandled(rank.process.pid(), Signals.SIGUSR1);
        }
    }

    /** Signals go through handles, because {@link Process#destroy} would also discard the output not yet read. */
    @Override
    public void stop() {
        if (stopping) return;
        stopping = true;
        if (!started) {
            events.accept(new Event.Finished());
            return;
        }
        List<ProcessHandle> doomed = ranks.stream()
                .map(rank -> rank.process)
                .filter(Process::isAlive)
                .flatMap(rank -> Stream.concat(Stream.of(rank.toHandle()), rank.descendants()))
                .toList();
        doomed.forEach(ProcessHandle::destroy);
        Daemons.start("stop", () -> {
            long deadline = System.nanoTime() + GRACE_NANOS;
            for (RankProcess rank : ranks) rank.process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            doomed.forEach(ProcessHandle::destroyForcibly);
        });
    }
}
