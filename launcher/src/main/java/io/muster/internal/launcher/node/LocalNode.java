package io.muster.internal.launcher.node;

import io.muster.internal.launcher.hosts.LocalAddresses;
import io.muster.internal.launcher.program.Jvm;
import io.muster.internal.launcher.program.Program;
import io.muster.internal.launcher.program.QuickStart;
import io.muster.internal.launcher.rank.RankMain;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.status.StatusFile;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ranks that are children of this process. */
public final class LocalNode implements Node {
    /** How long a rank's shutdown hooks may take before it is killed. */
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Consumer<Event> events;
    private final Redirect input;
    private final List<Process> ranks = new ArrayList<>();
    private @Nullable TemporaryJar jar;
    private boolean started;
    private boolean stopping;

    /** Rank 0, if it is here, reads {@code input}. */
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
        try {
            TemporaryJar.sweep();
            byte[] compiled = job.program().compiled();
            if (compiled.length > 0) jar = new TemporaryJar(compiled);
            File directory = workingDirectory(job);
            QuickStart quick = QuickStart.of(job.program(), directory == null ? Path.of("") : directory.toPath());
            for (int index = 0; index < job.count(); index++) {
                int rank = job.firstRank() + index;
                Process process =
                        builder(job, index, quick).directory(directory).start();
                ranks.add(process);
                watchers.add(Daemons.start("rank-" + rank, () -> watch(rank, process)));
            }
        } catch (IOException e) {
            int rank = job.firstRank() + ranks.size();
            events.accept(new Event.Broken("cannot start rank " + rank + ": " + e.getMessage(), 1));
        }
        Daemons.start("node", () -> {
            for (Thread watcher : watchers) watcher.join();
            try {
                cleanUp(job);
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
        String jarPath = jar == null ? "" : jar.path().toString();
        List<String> classPath = new ArrayList<>(program.classPath());
        if (jar != null) classPath.add(0, jarPath);

        List<String> command = new ArrayList<>(List.of(Jvm.executable()));
        command.addAll(Jvm.ACCESS_OPTIONS);
        command.addAll(Jvm.optionsOfThisVersion());
        command.addAll(Jvm.optionsForCompiler());
        command.addAll(Jvm.optionsForCrowding(job.count(), Runtime.getRuntime().availableProcessors()));
        command.addAll(quick.options());
        command.addAll(program.jvmOptions());
        command.addAll(List.of("-cp", quick.classPath(classPath)));
        int core = job.bind() ? index : RankMain.UNBOUND;
        command.addAll(RankMain.command(core, jarPath, program.mainClass(), program.arguments()));

        int rank = job.firstRank() + index;
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(job.environment());
        builder.environment().put("MUSTER_RANK", Integer.toString(rank));
        return builder.redirectInput(rank == 0 ? input : Redirect.from(new File("/dev/null")));
    }

    private void watch(int rank, Process process) throws InterruptedException {
        LinePump out = LinePump.start(process.getInputStream(), rank, false, events);
        LinePump err = LinePump.start(process.getErrorStream(), rank, true, events);
        int status = process.waitFor();
        out.drain();
        err.drain();
        events.accept(new Event.Exited(rank, status, err.cause()));
    }

    private void cleanUp(NodeJob job) {
        if (jar != null) jar.delete();
        Path setting = job.program().settingsOver(job.environment()).get(Settings.DIRECTORY);
        Path regions = Path.of(job.directory()).resolve(setting);
        // Ranks that close remove their own files, and a sweep loads JNA, which is slow: so look first.
        String name = job.environment().get("MUSTER_JOB");
        String[] left = regions.toFile().list((parent, file) -> file.contains(name));
        boolean failed = ranks.stream().anyMatch(rank -> rank.exitValue() != 0);
        if (left != null && (failed || left.length > 0)) StatusFile.sweep(regions);
    }

    /** The input of the first rank, where that is a pipe. */
    OutputStream inputPipe() {
        return ranks.isEmpty() ? OutputStream.nullOutputStream() : ranks.get(0).getOutputStream();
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
                .filter(Process::isAlive)
                .flatMap(rank -> Stream.concat(Stream.of(rank.toHandle()), rank.descendants()))
                .toList();
        doomed.forEach(ProcessHandle::destroy);
        Daemons.start("stop", () -> {
            long deadline = System.nanoTime() + GRACE_NANOS;
            for (Process rank : ranks) rank.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            doomed.forEach(ProcessHandle::destroyForcibly);
        });
    }
}
