package io.muster.internal.os;

/** A full fence that one thread runs on behalf of all registered processes, so that their fast paths need none. */
public final class Membarrier {
    private static final int SYS_MEMBARRIER = Libc.ARM ? 283 : 324;
    private static final int GLOBAL_EXPEDITED = 1 << 1;
    private static final int REGISTER_GLOBAL_EXPEDITED = 1 << 2;

    private Membarrier() {}

    /** Lets other processes fence this one; false if the kernel or a sandbox refuses. */
    public static boolean register() {
        return Libc.syscall(SYS_MEMBARRIER, REGISTER_GLOBAL_EXPEDITED, 0, 0, 0, 0) == 0;
    }

    public static void fenceAll() {
        Libc.syscall(SYS_MEMBARRIER, GLOBAL_EXPEDITED, 0, 0, 0, 0);
    }
}
