package io.muster.internal.os;

import java.lang.ref.Reference;

/** Sleeping on a 32-bit word of shared memory. An instance serves one thread at a time. */
public final class Futex {
    private static final int SYS_FUTEX = Libc.ARM ? 98 : 202;
    private static final int FUTEX_WAIT = 0;
    private static final int FUTEX_WAKE = 1;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private final NativeBlock timespec = new NativeBlock(2 * Long.BYTES);

    /** Sleeps while the word holds {@code expected}, until woken or the time is up. It may also return early. */
    public void await(long word, int expected, long nanos) {
        Memory.putLong(timespec.address(), nanos / NANOS_PER_SECOND);
        Memory.putLong(timespec.address() + Long.BYTES, nanos % NANOS_PER_SECOND);
        try {
            Libc.syscall(SYS_FUTEX, word, FUTEX_WAIT, expected, timespec.address(), 0, 0);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    public static void wake(long word) {
        Libc.syscall(SYS_FUTEX, word, FUTEX_WAKE, Integer.MAX_VALUE, 0, 0, 0);
    }
}
