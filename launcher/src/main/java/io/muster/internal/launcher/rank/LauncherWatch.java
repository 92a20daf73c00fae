package io.muster.internal.launcher.rank;

import io.muster.internal.profile.Profiling;
import java.io.File;
import java.util.Optional;

/**
 * Ends the rank when the launcher is gone, which the kernel shows by giving the rank another parent. It polls, since a
 * thread that is blocked reading a pipe holds up the exit of its JVM.
 */
final class LauncherWatch extends Thread {
    private static final long POLL_MILLIS = 500;
    private static final long SHUTDOWN_HOOK_MILLIS = 2000;
    private static final int HANGUP_STATUS = 129;

    private final long launcher;
    private final String temporaryJar;

    LauncherWatch(long launcher, String temporaryJar) {
        super("muster-launcher-watch");
        setDaemon(true);
        this.launcher = launcher;
        this.temporaryJar = temporaryJar;
    }

    @Override
    public void run() {
        do {
            pause(POLL_MILLIS);
        } while (!isOrphan());
        try {
            if (!temporaryJar.isEmpty()) new File(temporaryJar).delete();
            new File(System.getProperty(Profiling.LAUNCHERS_FILE, "")).delete();
            new Thread(() -> System.exit(HANGUP_STATUS)).start();
            pause(SHUTDOWN_HOOK_MILLIS);
        } finally {
            Runtime.getRuntime().halt(HANGUP_STATUS);
        }
    }

    /** An unknown parent proves nothing: the look-up fails while the program has used up its descriptors or heap. */
    private boolean isOrphan() {
        try {
            Optional<ProcessHandle> parent = ProcessHandle.current().parent();
            return parent.isPresent() && parent.get().pid() != launcher;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }

    private static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException ignored) {
            // A program that interrupts all its threads must not end the watch.
        }
    }
}
