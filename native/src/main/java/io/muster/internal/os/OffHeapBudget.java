package io.muster.internal.os;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Counts the private memory off the heap that has been neither closed nor collected. The heap feels no pressure from
 * it, so a program that forgets its blocks might never collect. As with direct buffers, a collection is asked for once
 * they amount to the largest heap; here that bound then grows with what is really in use, up to the machine's memory.
 */
final class OffHeapBudget {
    /** Several processes may each be within their bound, so the machine is asked after every so many bytes. */
    private static final long BYTES_PER_LOOK = 64 << 20;

    private static final int RESERVED_PART_OF_MACHINE = 16;
    private static final long CLEANER_NANOS = 20_000_000;
    private static final long LEFTOVERS_PER_COLLECTION = 256 << 20;

    private static final AtomicLong HELD = new AtomicLong();
    private static final AtomicLong LEFTOVERS = new AtomicLong();
    private static volatile long leftoversBound = LEFTOVERS_PER_COLLECTION;
    private static volatile long nextLook = BYTES_PER_LOOK;
    private static long bound = Runtime.getRuntime().maxMemory();

    private OffHeapBudget() {}

    /** Throws {@link OsException} if the machine has no room for so many more bytes, even after a collection. */
    static void reserve(long bytes) {
        if (HELD.get() + bytes > nextLook) {
            makeRoom(bytes);
        }
        if (LEFTOVERS.get() > leftoversBound) {
            collectLeftovers();
        }
        HELD.addAndGet(bytes);
    }

    static void release(long bytes) {
        HELD.addAndGet(-bytes);
    }

    /** Counts what closed blocks hold until they are collected: parts of pages, and page tables. */
    static void addLeftovers(long bytes) {
        LEFTOVERS.addAndGet(bytes);
    }

    /** Where the JVM ignores the request, the next one waits for as many leftovers again. */
    private static synchronized void collectLeftovers() {
        if (LEFTOVERS.get() > leftoversBound) {
            collect();
            leftoversBound = LEFTOVERS.get() + LEFTOVERS_PER_COLLECTION;
        }
    }

    private static synchronized void makeRoom(long bytes) {
        // Inside a container, this is its limit.
        long machine =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        long wanted = HELD.get() + bytes;
        if (wanted > Math.min(bound, machine) || availableBytes() - bytes < machine / RESERVED_PART_OF_MACHINE) {
            collect();
            wanted = HELD.get() + bytes;
            if (wanted > machine || bytes > availableBytes()) {
                throw new OsException(
                        "cannot allocate " + bytes + " bytes off the heap: this process holds " + HELD.get()
                                + " already, and " + availableBytes() + " of the machine's " + machine
                                + " are available. Close the spans that are no longer used, or add memory.");
            }
            bound = Math.max(bound, 2 * wanted);
        }
        nextLook = HELD.get() + BYTES_PER_LOOK;
    }

    /** Collects, and then waits for as long as the cleaner's thread is freeing blocks. */
    private static void collect() {
        System.gc();
        long before;
        do {
            before = HELD.get() + LEFTOVERS.get();
            LockSupport.parkNanos(CLEANER_NANOS);
        } while (HELD.get() + LEFTOVERS.get() < before);
    }

    /** The JDK knows only the free memory, which leaves out the page cache. */
    private static long availableBytes() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/meminfo"))) {
            return lines.filter(line -> line.startsWith("MemAvailable:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
                    .findFirst()
                    .orElse(Long.MAX_VALUE);
        } catch (IOException unknown) {
            return Long.MAX_VALUE;
        }
    }
}
