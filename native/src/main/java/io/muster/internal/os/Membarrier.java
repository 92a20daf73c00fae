package io.muster.internal.os;

/** A full fence that one thread runs on behalf of others, so that their fast paths need none. */
public final class Membarrier {
    private static final int SYS_MEMBARRIER = Libc.ARM ? 283 : 324;
    private static final int GLOBAL_EXPEDITED = 1 << 1;
    private static final int REGISTER_GLOBAL_EXPEDITED = 1 << 2;
    private static final int PRIVATE_EXPEDITED = 1 << 3;
    private static final int REGISTER_PRIVATE_EXPEDITED = 1 << 4;

    private static boolean tried;
    private static boolean registered;

    private Membarrier() {}

    /** Registering waits for two grace periods of the kernel's, some 30 ms, so a first join begins it early. */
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
            registered = call(REGISTER_GLOBAL_EXPEDITED) && call(REGISTER_PRIVATE_EXPEDITED);
            tried = true;
        }
        return registered;
    }

    /** Fences every thread of this process. */
    public static void fenceProcess() {
        call(PRIVATE_EXPEDITED);
    }

    /**
     * Fences this process and, with one gap, all others that are registered. Linux passes over a CPU that was idle when
     * the process that last ran there registered, until it has run another. So nothing but speed may rest on this.
     */
    public static void fenceAll() {
        call(GLOBAL_EXPEDITED);
        fenceProcess();
    }

    private static boolean call(int command) {
        return Libc.syscall(SYS_MEMBARRIER, command, 0, 0, 0, 0, 0) == 0;
    }
}
