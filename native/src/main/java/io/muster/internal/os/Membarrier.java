package io.muster.internal.os;

/** A full fence that one thread runs on behalf of all registered processes, so that their fast paths need none. */
public final class Membarrier {
    private static final int SYS_MEMBARRIER = Libc.ARM ? 283 : 324;
    private static final int GLOBAL_EXPEDITED = 1 << 1;
    private static final int REGISTER_GLOBAL_EXPEDITED = 1 << 2;

    private static boolean tried;
    private static boolean registered;

    private Membarrier() {}

    /** Registering waits for a grace period of the kernel's, some 15 ms, so a first join begins it early. */
    public static synchronized void registerInBackground() {
        if (!tried) {
            Thread thread = new Thread(null, Membarrier::register, "muster-membarrier", 0, false);
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** Lets other processes fence this one; false if the kernel or a sandbox refuses. */
    public static synchronized boolean register() {
        if (!tried) {
            registered = Libc.syscall(SYS_MEMBARRIER, REGISTER_GLOBAL_EXPEDITED, 0, 0, 0, 0) == 0;
            tried = true;
        }
        return registered;
    }

    public static void fenceAll() {
        Libc.syscall(SYS_MEMBARRIER, GLOBAL_EXPEDITED, 0, 0, 0, 0);
    }
}
