package io.muster.internal.lab.bench.rank;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Watches this JVM's compiler threads. The management bean counts a compilation only when it ends, so their state comes
 * from {@code /proc}.
 */
final class Compilers {
    private static final long NAP_NANOS = 500_000;

    private final @Nullable CompilationMXBean bean = ManagementFactory.getCompilationMXBean();
    private final List<RandomAccessFile> threads = new ArrayList<>();
    private final byte[] stat = new byte[64];
    private long compiledMillis;

    Compilers() throws IOException {
        try (Stream<Path> tasks = Files.list(Path.of("/proc/self/task"))) {
            for (Path task : tasks.toList()) {
                watchIfCompiler(task);
            }
        }
    }

    private void watchIfCompiler(Path task) {
        try {
            if (Files.readString(task.resolve("comm")).contains("Compiler")) {
                threads.add(new RandomAccessFile(task.resolve("stat").toFile(), "r"));
            }
        } catch (IOException ignored) {
            // The thread has just ended.
        }
    }

    /** Leaves the CPU to the compilers while they work, within a limit. Returns whether they have since last asked. */
    boolean settle(double limitSeconds) {
        long start = System.nanoTime();
        boolean worked = false;
        while (anyRunning() && (double) (System.nanoTime() - start) < limitSeconds * 1e9) {
            worked = true;
            LockSupport.parkNanos(NAP_NANOS);
        }
        long before = compiledMillis;
        if (bean != null && bean.isCompilationTimeMonitoringSupported()) {
            compiledMillis = bean.getTotalCompilationTime();
            // Less is a trivial method, such as those of this watch itself.
            return compiledMillis - before > 1;
        }
        return worked;
    }

    private boolean anyRunning() {
        for (RandomAccessFile thread : threads) {
            if (isRunning(thread)) {
                return true;
            }
        }
        return false;
    }

    /** The file begins "id (name) state". */
    private boolean isRunning(RandomAccessFile thread) {
        try {
            thread.seek(0);
            for (int at = thread.read(stat) - 3; at > 0; at--) {
                if (stat[at] == ')') {
                    return stat[at + 2] == 'R';
                }
            }
        } catch (IOException ignored) {
            // The JVM ends compiler threads that it no longer needs.
        }
        return false;
    }
}
