package mpi;

import io.muster.Span;
import org.jspecify.annotations.Nullable;

/**
 * Items of a datatype in a program's buffer, and their conversion to and from the gapless form that travels.
 *
 * @param origin where the first item's origin lies, in bytes
 */
record Items(Storage storage, long origin, long count, TypeMap map) {
    Items {
        PendingError.checkCount(count);
    }

    static Items of(@Nullable Object buffer, long count, TypeMap map) {
        Storage given = Storage.of(buffer);
        Storage whole = buffer != null && map.reachesBack() ? Storage.of(Slices.wholeOf(buffer)) : given;
        return new Items(whole, whole.bytes.bytes() - given.bytes.bytes(), count, map);
    }

    long bytes() {
        return count * map.size;
    }

    /** Refuses items that reach outside the buffer. */
    Items checked() {
        if (bytes() > 0) {
            long first = origin + map.trueLowerBound;
            long last = first + (count - 1) * map.extent;
            storage.checkHolds(Math.min(first, last), Math.max(first, last) + map.trueExtent);
        }
        return this;
    }

    /** The memory itself, of dense items. */
    Span inPlace() {
        return storage.bytes.slice(bytes() == 0 ? 0 : origin, bytes());
    }

    Span packed() {
        checked();
        Span packed = Storage.scratch(bytes());
        pack(packed);
        return packed;
    }

    void pack(Span packed) {
        copy(packed, true);
    }

    /** A short message fills as many elements as it has. */
    void unpack(Span packed) {
        copy(packed, false);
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
