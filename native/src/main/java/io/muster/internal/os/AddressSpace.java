package io.muster.internal.os;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** The limits on how much this process can map. */
public final class AddressSpace {
    private static final int RLIMIT_FSIZE = 1;
    private static final int RLIMIT_AS = 9;

    private AddressSpace() {}

    /** The addresses that are left, within both {@code ulimit -v} and the width that the kernel was built for. */
    public static long freeBytes() {
        return Math.max(0, Math.min(limit(RLIMIT_AS), width()) - usedBytes());
    }

    /** What {@code ulimit -f} allows. */
    public static long largestFile() {
        return limit(RLIMIT_FSIZE);
    }

    /** The kernel puts a process's first stack at the top of its addresses, and the program's name on that stack. */
    private static long width() {
        return Long.highestOneBit(Libc.getauxval(Libc.AT_EXECFN)) << 1;
    }

    private static long limit(int resource) {
        long limits = Memory.allocate(2 * Long.BYTES);
        try {
            boolean limited = Libc.getrlimit(resource, limits) == 0 && Memory.getLong(limits) >= 0;
            return limited ? Memory.getLong(limits) : Long.MAX_VALUE;
        } finally {
            Memory.free(limits);
        }
    }

    private static long usedBytes() {
        try (InputStream in = new FileInputStream("/proc/self/statm")) {
            String pages = new String(in.readAllBytes(), StandardCharsets.US_ASCII);
            return Long.parseLong(pages, 0, pages.indexOf(' '), 10) * Libc.PAGE_BYTES;
        } catch (IOException unknown) {
            return 0;
        }
    }
}
