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

    /**
     * How long each of so many mappings can be, up to a most, if they are to take no more than half of what is left.
     * That is limited by {@code ulimit -v}, by the width that the kernel was built for, and by what lies scattered.
     */
    public static synchronized long largestMapping(int count, long most) {
        long free = Math.max(0, Math.min(limit(RLIMIT_AS), width()) - usedBytes());
        long bytes = Math.min(most, free / 2 / count);
        while (bytes > 0 && !Mapping.hasRoomFor(count * bytes)) {
            bytes /= 2;
        }
        return bytes;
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
