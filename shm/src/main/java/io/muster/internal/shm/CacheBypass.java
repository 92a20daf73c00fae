package io.muster.internal.shm;

import io.muster.internal.os.Memory;
import io.muster.internal.os.NonTemporalCopy;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Writes bulk data into one ring, with ordinary stores or past the caches, whichever its readers' distance favours.
 *
 * <p>Between cores that share no cache, moving a line from one cache to the other can be several times slower than
 * going through memory. Schedulers and hypervisors move ranks, so every so often a trial times both kinds of store on
 * the two halves of a chunk. Readers cannot tell the kinds apart. The kernel's single copy, {@code process_vm_readv},
 * is no alternative: between such cores it takes four times as long.
 */
public final class CacheBypass {
    /** The values of the setting {@code cache-bypass}. */
    public enum Mode {
        AUTO,
        ALWAYS,
        NEVER
    }

    /** A writer that {@link #isLikely} bypasses should cut no smaller chunks, since each ends with a fence. */
    public static final int PREFERRED_CHUNK_BYTES = 16 << 10;

    private static final long BYTES_BETWEEN_TRIALS = 32 << 20;

    /** Reading from memory costs the reader more too, so the writer must gain at least this factor. */
    private static final int LEAST_GAIN = 2;

    /** The fastest sample counts: the first runs cold code, and an interrupt can spoil any. */
    private static final int SAMPLES_PER_TRIAL = 4;

    private final Region region;
    private final int ringBytes;
    private boolean bypassing;
    private int samples;
    private double fastestOrdinary;
    private double fastestNonTemporal;

    /** A trial needs lines that a reader had last, so it is made one round of the ring after this reaches zero. */
    private long bytesUntilTrial;

    private long bypassedBytes;

    CacheBypass(Region region, Mode mode, int ringBytes) {
        this.region = region;
        this.ringBytes = ringBytes;
        bypassing = mode == Mode.ALWAYS && NonTemporalCopy.isAvailable();
        bytesUntilTrial = mode == Mode.AUTO ? ringBytes : Long.MAX_VALUE;
    }

    /** Whether the next long block may bypass the cache. The writer then must not claim its lines ahead of time. */
    public boolean isLikely() {
        return bypassing || bytesUntilTrial <= 0;
    }

    /** Whether a long block should be copied although readers could read it where it lies, in the writer's cache. */
    public boolean beatsReference(long bytes) {
        boolean copies = isLikely();
        bytesUntilTrial -= copies ? 0 : Math.min(bytes, bytesUntilTrial);
        return copies;
    }

    public long bypassedBytes() {
        return bypassedBytes;
    }

    /** Copies into the ring. A release store that follows publishes the bytes, whichever way they went. */
    public void copy(@Nullable Object base, long from, long to, long bytes) {
        if (bytes <= Layout.EAGER_BYTES) {
            Memory.copy(base, from, null, to, bytes);
        } else {
            copyLong(base, from, to, bytes);
        }
    }

    private void copyLong(@Nullable Object base, long from, long to, long bytes) {
        bytesUntilTrial -= bytes;
        long tried = bytesUntilTrial < -ringBytes ? sample(base, from, to, bytes) : 0;
        if (bypassing) {
            region.nonTemporalCopy().copy(base, from + tried, to + tried, bytes - tried);
            bypassedBytes += bytes - tried;
        } else {
            Memory.copy(base, from + tried, null, to + tried, bytes - tried);
        }
    }

    /** Copies the front of a chunk, half in each way, and returns how much. */
    private long sample(@Nullable Object base, long from, long to, long bytes) {
        if (!NonTemporalCopy.isAvailable()) {
            bytesUntilTrial = Long.MAX_VALUE;
            return 0;
        }
        NonTemporalCopy nonTemporal = region.nonTemporalCopy();
        long half = Math.min(bytes / 2, PREFERRED_CHUNK_BYTES);
        VarHandle.fullFence();
        long start = System.nanoTime();
        nonTemporal.copy(base, from, to, half);
        long middle = System.nanoTime();
        Memory.copy(base, from + half, null, to + half, half);
        VarHandle.fullFence();
        long end = System.nanoTime();
        record((double) (end - middle) / half, (double) (middle - start) / half);
        return 2 * half;
    }

    /** Takes one sample of a trial, in nanoseconds per byte. */
    void record(double ordinary, double nonTemporal) {
        fastestOrdinary = samples == 0 ? ordinary : Math.min(fastestOrdinary, ordinary);
        fastestNonTemporal = samples == 0 ? nonTemporal : Math.min(fastestNonTemporal, nonTemporal);
        if (++samples == SAMPLES_PER_TRIAL) {
            samples = 0;
            bypassing = fastestOrdinary > LEAST_GAIN * fastestNonTemporal;
            bytesUntilTrial = BYTES_BETWEEN_TRIALS;
        }
    }
}
