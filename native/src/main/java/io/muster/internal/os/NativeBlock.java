package io.muster.internal.os;

import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicLong;
import org.agrona.BitUtil;

/** Zeroed private memory off the heap, aligned to a cache line. Its addresses are valid while it is reachable. */
public final class NativeBlock {
    private static final int MADV_DONTNEED = 4;
    private static final int MADV_HUGEPAGE = 14;
    private static final long HUGE_PAGE_BYTES = 2 << 20;

    /** A discarded block holds only addresses, which are about this much cheaper than memory. */
    private static final long ADDRESSES_PER_BYTE = 64;

    private record Release(long start, AtomicLong reserved, AtomicLong leftover) implements Runnable {
        @Override
        public void run() {
            Libc.free(start);
            OffHeapBudget.release(reserved.get());
            OffHeapBudget.addLeftovers(-leftover.get());
        }
    }

    private final long address;
    private final long bytes;
    private final Release release;

    /** Reachable for as long as this is. */
    private final Object lifetime = new Object();

    public NativeBlock(long bytes) {
        long alignment = bytes >= HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : Memory.CACHE_LINE;
        OffHeapBudget.reserve(bytes);
        long start = Libc.calloc(1, bytes + alignment);
        if (start == 0) {
            OffHeapBudget.release(bytes);
            throw new OsException("cannot allocate " + bytes + " bytes off the heap. Use less, or add memory.");
        }
        this.address = BitUtil.align(start, alignment);
        this.bytes = bytes;
        release = new Release(start, new AtomicLong(bytes), new AtomicLong());
        Reclaimer.register(lifetime, release);
        if (alignment == HUGE_PAGE_BYTES) {
            Libc.madvise(address, bytes & -HUGE_PAGE_BYTES, MADV_HUGEPAGE);
        }
    }

    public long address() {
        return address;
    }

    public long bytes() {
        return bytes;
    }

    /** Gives the pages back now. The addresses stay valid, and their content is undefined. */
    public void discard() {
        long firstPage = BitUtil.align(address, Libc.PAGE_BYTES);
        long wholePages = Math.max(0, (address + bytes - firstPage) & -Libc.PAGE_BYTES);
        try {
            if (wholePages > 0) {
                Libc.madvise(firstPage, wholePages, MADV_DONTNEED);
            }
            OffHeapBudget.release(release.reserved.getAndSet(0));
            long rest = Memory.CACHE_LINE + bytes - wholePages + wholePages / ADDRESSES_PER_BYTE;
            OffHeapBudget.addLeftovers(rest - release.leftover.getAndSet(rest));
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
