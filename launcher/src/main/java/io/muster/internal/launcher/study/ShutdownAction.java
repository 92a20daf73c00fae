package io.muster.internal.launcher.study;

import java.util.concurrent.locks.LockSupport;

/** Runs an action if a signal, such as that of Ctrl-C, ends the JVM before this is cancelled. */
final class ShutdownAction {
    private final Thread hook;

    ShutdownAction(Runnable action) {
        hook = new Thread(action, "muster-results");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    void cancel() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The JVM is about to exit with the signal's status. Going on would race it with another, or with an error.
            while (true) {
                LockSupport.park();
            }
        }
    }
}
