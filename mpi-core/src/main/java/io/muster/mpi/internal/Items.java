package io.muster.mpi.internal;

import io.muster.Span;
import org.jspecify.annotations.Nullable;

/**
 * Items of a datatype in a program's buffer, and their conversion to and from the gapless form that travels.
 *
 * @param origin where the first item's origin lies, in bytes
 */
public record Items(ProgramBuffer storage, long origin, long count, TypeMap map) {
    public Items {
        PendingError.checkCount(count);
    }

    public static Items of(@Nullable Object buffer, long count, TypeMap map) {
        ProgramBuffer given = ProgramBuffer.of(buffer);
        ProgramBuffer whole = buffer != null && map.reachesBack() ? ProgramBuffer.of(Slices.wholeOf(buffer)) : given;
        return new Items(whole, whole.bytes.bytes() - given.bytes.bytes(), count, map);
    }

    public long bytes() {
        return count * map.size;
    }

    /** Refuses items that reach outside the buffer. */
    public Items checked() {
        if (bytes() > 0) {
            long first = origin + map.trueLowerBound;
            long last = first + (count - 1) * map.extent;
            storage.checkHolds(Math.min(first, last), Math.max(first, last) + map.trueExtent);
        }
        return this;
    }

    /** The memory itself, of dense items. */
    public Span inPlace() {
        return storage.bytes.slice(bytes() == 0 ? 0 : origin, bytes());
    }

    public Span packed() {
        checked();
        Span packed = ProgramBuffer.scratch(bytes());
        pack(packed);
        return packed;
    }

    public void pack(Span packed) {
        copy(packed, true);
    }

    /** A short message fills as many elements as it has. */
    public void unpack(Span packed) {
        copy(packed, false);
    }

    /** Unpacks what a rank has sent, which may be less than these items. Only what it fills must lie in the buffer. */
    public void deliver(Span packed) {
        filledBy(packed.bytes()).checked().unpack(packed);
        if (packed.bytes() > bytes()) {
            throw new PendingError(
                    PendingError.ERR_TRUNCATE,
                    packed.bytes() + " bytes were sent, and truncated to " + bytes() + ". Raise the receive count.");
        }
    }

    Items filledBy(long sentBytes) {
        return sentBytes >= bytes() ? this : new Items(storage, origin, (sentBytes + map.size - 1) / map.size, map);
    }

    private void copy(Span packed, boolean packs) {
        long total = Math.min(bytes(), packed.bytes());
        if (map.dense && total > 0) {
            copy(packed, packs, origin, 0, total);
            return;
        }
        long done = 0;
        for (long item = origin; done < total; item += map.extent) {
            for (int index = 0; index < map.runs.size() && done < total; index++) {
                TypeMap.Run run = map.runs.get(index);
                long length = Math.min(run.bytes(), total - done);
                copy(packed, packs, item + run.offset(), done, length);
                done += length;
            }
        }
    }

    private void copy(Span packed, boolean packs, long inBuffer, long inPacked, long length) {
        if (packs) {
            packed.slice(inPacked, length).copyFrom(storage.bytes.slice(inBuffer, length));
        } else {
            storage.bytes.slice(inBuffer, length).copyFrom(packed.slice(inPacked, length));
        }
    }
}
