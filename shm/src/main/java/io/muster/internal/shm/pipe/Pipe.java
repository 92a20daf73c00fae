package io.muster.internal.shm.pipe;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import io.muster.internal.shm.Layout;
import io.muster.internal.shm.Region;
import io.muster.internal.shm.status.Doorbells;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/**
 * A ring of frames from one rank to another. A frame is a flag word, a header and a payload, and starts on a cache
 * line, so a small one arrives in a single transfer.
 *
 * <p>Each pair has its own pipe, so that a rank which does not read holds up no traffic but its own.
 */
public record Pipe(long address, int capacity) {
    public static final int HEADER_BYTES = 32;

    private static final int PAYLOAD_OFFSET = Long.BYTES + HEADER_BYTES;
    private static final int FRAMES_IN_FLIGHT = 4;
    private static final int LARGEST_FRAME = 16 << 10;

    private long at(long position) {
        return address + Layout.PIPE_DATA_OFFSET + (position & (capacity - 1));
    }

    private long beforeWrap(long position) {
        return capacity - (position & (capacity - 1));
    }

    private static int frameBytes(int payloadBytes) {
        return BitUtil.align(PAYLOAD_OFFSET + payloadBytes, Memory.CACHE_LINE);
    }

    /** The sending end. */
    public static final class Writer {
        private final Pipe pipe;
        private final Doorbells doorbells;
        private final int peer;
        private long position;
        private long limit;

        public Writer(Region region, Doorbells doorbells, int peer) {
            pipe = new Pipe(region.addressOfPipeTo(peer), Layout.pipeCapacity(region.members()));
            this.doorbells = doorbells;
            this.peer = peer;
        }

        public int largestPayload() {
            return Math.min(LARGEST_FRAME, pipe.capacity / FRAMES_IN_FLIGHT) - Memory.CACHE_LINE;
        }

        /** Copies a payload in if there is room, and returns where to write its header before {@link #commit}; or 0. */
        public long claim(IoVec data, long from, int bytes) {
            long next = position + frameBytes(bytes);
            if (next >= limit) {
                // Pairs with the release in Reader.finish.
                limit = Memory.getLongAcquire(pipe.address) + pipe.capacity;
                if (next >= limit) {
                    return 0;
                }
            }
            // The next flag may hold an old payload, which the reader must never take for a frame.
            Memory.putLong(pipe.at(next), 0);
            long payload = position + PAYLOAD_OFFSET;
            long first = Math.min(bytes, pipe.beforeWrap(payload));
            data.read(from, null, pipe.at(payload), first);
            data.read(from + first, null, pipe.at(0), bytes - first);
            return pipe.at(position) + Long.BYTES;
        }

        public void commit(int bytes) {
            // Pairs with the acquire in Reader.next.
            Memory.putLongRelease(pipe.at(position), bytes + 1L);
            position += frameBytes(bytes);
            doorbells.ring(peer);
        }
    }

    /** The receiving end. */
    public static final class Reader {
        private final Pipe pipe;
        private final Doorbells doorbells;
        private final int peer;
        private long position;
        private int payloadBytes;
        private int consumed;

        public Reader(Region region, Doorbells doorbells, int peer) {
            pipe = new Pipe(region.addressOfPipeFrom(peer), Layout.pipeCapacity(region.members()));
            this.doorbells = doorbells;
            this.peer = peer;
        }

        /** The address of the next frame's header, or 0. It is valid until {@link #finish}. */
        public long next() {
            long flag = Memory.getLongAcquire(pipe.at(position));
            if (flag == 0) {
                return 0;
            }
            payloadBytes = (int) flag - 1;
            consumed = 0;
            return pipe.at(position) + Long.BYTES;
        }

        /** The bytes of the current payload that have not been read. */
        public int remaining() {
            return payloadBytes - consumed;
        }

        public void read(@Nullable Object base, long address, int bytes) {
            long from = position + PAYLOAD_OFFSET + consumed;
            long first = Math.min(bytes, pipe.beforeWrap(from));
            Memory.copy(null, pipe.at(from), base, address, first);
            Memory.copy(null, pipe.at(0), base, address + first, bytes - first);
            consumed += bytes;
        }

        /** Gives the current frame's room back. */
        public void finish() {
            position += frameBytes(payloadBytes);
            Memory.putLongRelease(pipe.address, position);
            doorbells.ring(peer);
        }
    }
}
