package io.muster.tests.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A process that a test started. Every wait ends by its deadline, and closing kills it and all that it started. */
public final class Running implements AutoCloseable {
    private static final long POLL_NANOS = 5_000_000;

    private final String command;
    private final Process process;
    private final long deadline;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final List<Thread> readers;
    private final Set<ProcessHandle> descendants = new HashSet<>();

    Running(String command, Process process, Duration limit) {
        this.command = command;
        this.process = process;
        this.deadline = System.nanoTime() + limit.toNanos();
        this.readers = List.of(capture(process.getInputStream(), out), capture(process.getErrorStream(), err));
    }

    private static Thread capture(InputStream from, OutputStream to) {
        Thread thread = new Thread(() -> {
            try (from) {
                from.transferTo(to);
            } catch (IOException ignored) {
                // The process was killed.
            }
        });
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    public long pid() {
        return process.pid();
    }

    public OutputStream input() {
        return process.getOutputStream();
    }

    /** Stdout so far. */
    public String out() {
        return out.toString(UTF_8);
    }

    /** Stderr so far. */
    public String err() {
        return err.toString(UTF_8);
    }

    /** Waits until stdout has {@code count} whole lines that begin with {@code prefix}, and returns them. */
    public List<String> awaitLines(String prefix, int count) {
        await(
                count + " lines that begin with '" + prefix + "'",
                () -> hasEnded() || lines(prefix).size() >= count);
        List<String> lines = lines(prefix);
        if (lines.size() < count) throw failure("ended before " + count + " lines began with '" + prefix + "'");
        return lines;
    }

    private List<String> lines(String prefix) {
        String text = out();
        return text.substring(0, text.lastIndexOf('\n') + 1)
                .lines()
                .filter(line -> line.startsWith(prefix))
                .toList();
    }

    /** The processes below this one now. Closing kills them even if they have lost their parent by then. */
    public List<Long> descendantPids() {
        List<ProcessHandle> now = process.descendants().toList();
        descendants.addAll(now);
        return now.stream().map(ProcessHandle::pid).toList();
    }

    /** The process below this one that runs the rank, which must have started. */
    public long rankPid(int rank) {
        return descendantPids().stream()
                .filter(pid -> ("\0" + procFile(pid, "environ")).contains("\0MUSTER_RANK=" + rank + "\0"))
                .findFirst()
                .orElseThrow(() -> failure("has no rank " + rank));
    }

    /** Sends a signal, named as in {@code KILL}, to this process. */
    public void signal(String name) {
        descendantPids();
        signal(name, pid());
    }

    /** Sends a signal to a process that the test started. */
    public static void signal(String name, long pid) {
        Command.of("sh", "-c", "kill -s \"$0\" \"$1\"", name, pid).run().assertSuccess();
    }

    /** Waits until none of the processes runs. */
    public void awaitGone(Collection<Long> pids) {
        await("the end of processes " + pids, () -> pids.stream().noneMatch(Running::isRunning));
    }

    /** A zombie does not count: in a container, nothing may ever reap an orphan. */
    public static boolean isRunning(long pid) {
        String stat = procFile(pid, "stat");
        return !stat.isEmpty() && stat.charAt(stat.lastIndexOf(')') + 2) != 'Z';
    }

    /** The text of a file under {@code /proc/PID}, or none if the process is gone. */
    public static String procFile(long pid, String name) {
        try {
            return new String(Files.readAllBytes(Path.of("/proc/" + pid, name)), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }

    /** Waits for the end of the process. */
    public Result await() {
        await("its end", this::hasEnded);
        return new Result(process.exitValue(), out(), err());
    }

    /** Waits for anything else, until the process's deadline. */
    public void await(String what, BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
                throw failure("passed its deadline while the test waited for " + what);
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    private boolean hasEnded() {
        return !process.isAlive() && readers.stream().noneMatch(Thread::isAlive);
    }

    private AssertionError failure(String what) {
        return new AssertionError("The process " + what + ".\nstdout:\n" + out() + "\nstderr:\n" + err() + "\ncommand: "
                + command.replaceAll("-cp \\S+", "-cp ..."));
    }

    @Override
    public void close() {
        if (process.isAlive()) descendantPids();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }
}
