package io.muster.internal.os;

import java.nio.file.Path;
import java.util.List;

/** A file mapped for reading and writing. The addresses that a close keeps are valid while it is reachable. */
public final class Mapping implements AutoCloseable {
    private static final int NO_ACCESS = 0;
    private static final int READ_WRITE = 0x1 | 0x2;
    private static final int READ_EXECUTE = 0x1 | 0x4;
    private static final int MAP_SHARED = 0x1;
    private static final int MAP_PRIVATE = 0x2;
    private static final int MAP_ANONYMOUS = 0x20;
    private static final int MAP_NORESERVE = 0x4000;
    private static final long MAP_FAILED = -1;

    private static final int MREMAP_MAYMOVE_FIXED = 0x1 | 0x2;
    private static final int MADV_DONTDUMP = 16;

    private static final int SYS_MBIND = Libc.ARM ? 235 : 237;
    private static final int SYS_GET_MEMPOLICY = Libc.ARM ? 236 : 239;
    private static final int MPOL_DEFAULT = 0;
    private static final int MPOL_PREFERRED = 1;
    private static final int NODE_MASK_BYTES = 128;

    /** A part of a mapping, in whole pages. */
    public record Range(long offset, long bytes) {}

    /** The addresses that are still held. */
    private static final class Held implements Runnable {
        private final long address;
        private volatile List<Range> ranges;

        Held(long address, long bytes) {
            this.address = address;
            ranges = List.of(new Range(0, bytes));
        }

        @Override
        public void run() {
            for (Range range : ranges) {
                Libc.munmap(address + range.offset, range.bytes);
            }
        }
    }

    private final long address;
    private final long bytes;
    private final Held held;

    /** Reachable for as long as this is. */
    private final Object lifetime = new Object();

    private boolean closed;

    Mapping(int fd, long bytes, Path path) {
        address = Libc.mmap(0, bytes, READ_WRITE, MAP_SHARED, fd, 0);
        if (address == MAP_FAILED) {
            throw OsException.of(
                    "map " + bytes + " bytes of " + path,
                    Libc.errno(),
                    "Lower the setting shared-heap, or raise the limit on addresses (ulimit -v).");
        }
        this.bytes = bytes;
        held = new Held(address, bytes);
        Reclaimer.register(lifetime, held);
        // A core dump would read every page, and so fill the file system.
        Libc.madvise(address, bytes, MADV_DONTDUMP);
    }

    /** Whether so many addresses in a row are free at this moment. */
    static boolean hasRoomFor(long bytes) {
        long start = Libc.mmap(0, bytes, NO_ACCESS, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        return start != MAP_FAILED && Libc.munmap(start, bytes) == 0;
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

    /**
     * Asks for a range's future pages to come from one NUMA node while that has any. On tmpfs the kernel keeps this
     * with the file, so it holds for {@code fallocate} by any thread. It does nothing if the caller has a policy of its
     * own, as from {@code numactl}, or if a sandbox refuses.
     */
    public void preferNumaNode(Range range, int node) {
        long argument = Memory.allocate(NODE_MASK_BYTES);
        try {
            boolean asked = Libc.syscall(SYS_GET_MEMPOLICY, argument, 0, 0, 0, 0, 0) == 0;
            if (asked && Memory.getInt(argument) == MPOL_DEFAULT && node < NODE_MASK_BYTES * Byte.SIZE) {
                Memory.zero(null, argument, NODE_MASK_BYTES);
                Memory.putLong(argument + (long) (node / Long.SIZE) * Long.BYTES, 1L << node);
                // The kernel reads one bit fewer than it is told.
                long bits = NODE_MASK_BYTES * Byte.SIZE + 1;
                Libc.syscall(SYS_MBIND, address + range.offset, range.bytes, MPOL_PREFERRED, argument, bits, 0);
            }
        } finally {
            Memory.free(argument);
        }
    }

    /** Lets go of the file. All addresses stay valid, and are blank. */
    @Override
    public void close() {
        closeKeeping(held.ranges);
    }

    /** Lets go of the file. These ascending ranges stay valid, and are blank. Nothing may touch the rest any more. */
    public synchronized void closeKeeping(List<Range> kept) {
        if (closed) {
            return;
        }
        closed = true;
        held.ranges = kept;
        long next = 0;
        for (Range range : kept) {
            unmap(next, range.offset);
            blank(range);
            next = range.offset + range.bytes;
        }
        unmap(next, bytes);
    }

    private void unmap(long from, long to) {
        if (from < to) {
            Libc.munmap(address + from, to - from);
        }
    }

    /**
     * Mapping with {@code MAP_FIXED} would drop the old pages before the new ones are granted, and before Linux 6.12 a
     * refusal leaves a hole. So the new ones are got elsewhere, and then moved. If strict overcommit or a limit refuses
     * them, the file stays mapped until this object is collected.
     */
    private void blank(Range range) {
        long pages = Libc.mmap(0, range.bytes, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (pages != MAP_FAILED
                && Libc.mremap(pages, range.bytes, range.bytes, MREMAP_MAYMOVE_FIXED, address + range.offset)
                        == MAP_FAILED) {
            Libc.munmap(pages, range.bytes);
        }
    }
}
