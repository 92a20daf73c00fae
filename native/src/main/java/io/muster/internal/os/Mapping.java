package io.muster.internal.os;

import java.lang.ref.Reference;
import java.nio.file.Path;

/** A file mapped for reading and writing. Its addresses are valid while it is reachable, even after close. */
public final class Mapping implements AutoCloseable {
    private static final int READ_WRITE = 0x1 | 0x2;
    private static final int READ_EXECUTE = 0x1 | 0x4;
    private static final int MAP_SHARED = 0x1;
    private static final int MAP_PRIVATE = 0x2;
    private static final int MAP_FIXED = 0x10;
    private static final int MAP_ANONYMOUS = 0x20;
    private static final int MAP_NORESERVE = 0x4000;
    private static final long MAP_FAILED = -1;

    /** Closed mappings may hold this much of the 128 TiB of addresses that a process has. */
    private static final long RETIRED_BYTES = 8L << 40;

    private static final long RETIRED_MAPPINGS = 256;

    private final long address;
    private final long bytes;
    private final Reclaimer reclaimer;

    Mapping(int fd, long bytes, Path path) {
        long start = Libc.mmap(0, bytes, READ_WRITE, MAP_SHARED, fd, 0);
        if (start == MAP_FAILED) {
            throw new OsException(
                    OsException.ofLastCall("map " + bytes + " bytes of " + path).getMessage()
                            + ". Lower the setting shared-heap, or raise the limit on addresses (ulimit -v).");
        }
        this.address = start;
        this.bytes = bytes;
        this.reclaimer = Reclaimer.register(() -> Libc.munmap(start, bytes));
    }

    /** The address of an executable copy of some machine code, which lasts as long as the process; 0 if refused. */
    static long ofCode(byte[] code) {
        long start = Libc.mmap(0, code.length, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start == MAP_FAILED) {
            return 0;
        }
        Memory.copy(code, Memory.arrayStart(byte[].class), null, start, code.length);
        return Libc.mprotect(start, code.length, READ_EXECUTE) == 0 ? start : 0;
    }

    public long address() {
        return address;
    }

    public long bytes() {
        return bytes;
    }

    /** Lets go of the file by laying blank private pages over it. */
    @Override
    public void close() {
        // Strict overcommit may refuse; the file then stays mapped until this object is collected.
        try {
            Libc.mmap(address, bytes, READ_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
            reclaimer.retire(Math.max(Reclaimer.BUDGET / RETIRED_MAPPINGS, bytes / (RETIRED_BYTES / Reclaimer.BUDGET)));
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
