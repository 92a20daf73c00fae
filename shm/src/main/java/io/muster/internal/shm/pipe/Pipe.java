package io.muster.internal.shm.pipe;

import io.muster.internal.os.Memory;
import io.muster.internal.shm.CacheBypass;
import io.muster.internal.shm.Layout;
import io.muster.internal.shm.Region;
import io.muster.internal.shm.status.Doorbells;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * A ring of frames from one rank to another: the reader's position, and then the ring. A frame is a flag word, a header
 * and a payload, and starts on a cache line, so a small one arrives in a single transfer.
 *
 * <p>Each pair has its own pipe, so that a rank which does not read holds up no traffic but its own.
 */
public abstract sealed class Pipe {
    public static final int HEADER_BYTES = 32;

    private static final int PAYLOAD_OFFSET = Long.BYTES + HEADER_BYTES;
    private static final int FRAMES_IN_FLIGHT = 4;

    /** A longer message is cut into frames of at least this size, so that its reader can start early. */
    private static final int SMALLEST_CUT = 16 << 10;

    /** What a commit clears ahead at most. Stores leave a core in order, so more would hold up what follows. */
    private static final int COMMIT_CLEAR_BYTES = 512;

    final long address;
    final int capacity;
    final Doorbells doorbells;
    final int peer;

    /** Where the current frame starts. Positions only grow. */
    long position;

    private Pipe(long address, Region region, Doorbells doorbells, int peer) {
        this.address = address;
        this.doorbells = doorbells;
        this.peer = peer;
        capacity = Layout.pipeCapacity(region.members());
    }

    final long at(long where) {
        return address + Layout.PIPE_DATA_OFFSET + (where & (capacity - 1));
    }

    final long beforeWrap(long where) {
        return capacity - (where & (capacity - 1));
    }

    private static int frameBytes(int payloadBytes) {
        return BitUtil.align(PAYLOAD_OFFSET + payloadBytes, Memory.CACHE_LINE);
    }

    /** The sending end. A frame is claimed, written and committed. */
    public static final class Writer extends Pipe {
        private final int largestPayload;
        private final CacheBypass bypass;
        private long limit;

        /** From the position up to here, the first word of each line is zero. */
        private long cleared = Memory.CACHE_LINE;

        /** Where the frames began that were written since this rank last waited. */
        private long runStart;

        private long idleTarget;

        /** Where the last frame ended that was long enough to bypass the cache. */
        private long longFrameEnd;

        public Writer(Region region, Doorbells doorbells, int peer) {
            super(region.addressOfPipeTo(peer), region, doorbells, peer);
            largestPayload = capacity / FRAMES_IN_FLIGHT - Memory.CACHE_LINE;
            bypass = region.newCacheBypass(capacity);
        }

        /** What writes long payloads into the ring. */
        public CacheBypass bypass() {
            return bypass;
        }

        /** The most payload that one frame of such a message carries. */
        public int largestPayload(long messageBytes) {
            long share = (messageBytes / FRAMES_IN_FLIGHT) & -Memory.CACHE_LINE;
            return (int) Math.min(largestPayload, Math.max(SMALLEST_CUT, share));
        }

        /** Returns where to write the header of a frame with so much payload, or 0 if there is no room. */
        public long claim(int bytes) {
            long next = position + frameBytes(bytes);
            if (next >= limit && next >= readLimit()) {
                return 0;
            }
            if (next >= cleared) {
                // The next flag may hold an old payload, which the reader must never take for a frame.
                Memory.putLong(at(next), 0);
                cleared = next + Memory.CACHE_LINE;
            }
            return at(position) + Long.BYTES;
        }

        /** Writes part of the claimed frame's payload. */
        public void write(long offset, @Nullable Object base, long from, long bytes) {
            long to = position + PAYLOAD_OFFSET + offset;
            long first = Math.min(bytes, beforeWrap(to));
            bypass.copy(base, from, at(to), first);
            if (first < bytes) {
                bypass.copy(base, from + first, at(0), bytes - first);
            }
        }

        public void commit(int bytes) {
            long frame = position;
            long next = frame + frameBytes(bytes);
            // Pairs with the acquire in Reader.next.
            Memory.putLongRelease(at(frame), bytes + 1L);
            position = next;
            longFrameEnd = bytes > Layout.EAGER_BYTES ? next : longFrameEnd;
            doorbells.ring(peer);
            clearUpTo(next + Math.min(next - frame, COMMIT_CLEAR_BYTES) + Memory.CACHE_LINE);
        }

        /** Clears a few more lines, for a rank that must wait anyway: as many in all as its last run of frames took. */
        public void clearWhileIdle() {
            if (position != runStart) {
                long run = longFrameEnd > runStart && bypass.isLikely() ? 0 : position - runStart;
                idleTarget = position + Math.min(run, capacity / FRAMES_IN_FLIGHT) + Memory.CACHE_LINE;
                runStart = position;
                if (idleTarget > limit) {
                    readLimit();
                }
            }
            clearUpTo(Math.min(idleTarget, cleared + Layout.IDLE_CLAIM_BYTES));
        }

        /** Clearing free lines takes them out of the reader's cache early, so that the next frames need not wait. */
        private void clearUpTo(long wanted) {
            long end = Math.min(wanted, limit);
            long line = cleared;
            for (; line < end; line = Math.addExact(line, Memory.CACHE_LINE)) {
                Memory.putLong(at(line), 0);
            }
            cleared = line;
        }

        private long readLimit() {
            // Pairs with the release in Reader.finish.
            limit = Memory.getLongAcquire(address) + capacity;
            return limit;
        }
    }

    /** The receiving end. */
    public static final class Reader extends Pipe {
        public Reader(Region region, Doorbells doorbells, int peer) {
            super(region.addressOfPipeFrom(peer), region, doorbells, peer);
        }

        /** The size of the next frame's payload, or -1 if it does not come within so many polls. */
        public int next(int polls) {
            long flag = at(position);
            for (int left = polls; ; left = Math.decrementExact(left)) {
                int bytes = (int) Memory.getLongAcquire(flag) - 1;
                if (bytes >= 0 || left == 0) {
                    return bytes;
                }
                Thread.onSpinWait();
            }
        }

        /** The address of that frame's header. */
        public long header() {
            return at(position) + Long.BYTES;
        }

        /** Reads part of that frame's payload. */
        public void read(long offset, @Nullable Object base, long to, long bytes) {
            long from = position + PAYLOAD_OFFSET + offset;
            long first = Math.min(bytes, beforeWrap(from));
            Memory.copy(null, at(from), base, to, first);
            if (first < bytes) {
                Memory.copy(null, at(0), base, to + first, bytes - first);
            }
        }

        /** Gives the room of that frame back, which had so much payload. */
        public void finish(int bytes) {
            position += frameBytes(bytes);
            Memory.putLongRelease(address, position);
            doorbells.ring(peer);
        }
    }
}
