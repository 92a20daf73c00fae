package io.muster.internal.lab.model;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Ranges of one rank's made-up addresses, which stand for their bytes back to back. */
public final class Ranges {
    public static final Ranges NONE = new Ranges(new long[0], 0);

    /** Each range's start, then its end. */
    private final long[] edges;

    private final long bytes;

    Ranges(long[] edges, long bytes) {
        this.edges = edges;
        this.bytes = bytes;
    }

    public static Ranges of(long from, long to) {
        return new Ranges(new long[] {from, to}, to - from);
    }

    static Ranges empty(int count) {
        return new Ranges(new long[2 * count], 0);
    }

    public int count() {
        return edges.length / 2;
    }

    public long bytes() {
        return bytes;
    }

    public long start(int range) {
        return edges[2 * range];
    }

    public long end(int range) {
        return edges[2 * range + 1];
    }

    public Ranges only(int range) {
        return of(start(range), end(range));
    }

    /** These ranges with one of them emptied. */
    public Ranges without(int range) {
        long[] others = edges.clone();
        others[2 * range + 1] = start(range);
        return new Ranges(others, bytes - (end(range) - start(range)));
    }

    public boolean overlaps(long from, long to) {
        return IntStream.range(0, count()).anyMatch(range -> Math.max(from, start(range)) < Math.min(to, end(range)));
    }

    /** These ranges without the bytes that lie at the same place in another run of the same length. */
    public Ranges apartFrom(Ranges other) {
        if (count() == 1 && other.count() == 1) {
            return start(0) == other.start(0) ? NONE : this;
        }
        long[] kept = new long[edges.length + other.edges.length];
        int size = 0;
        long keptBytes = 0;
        int theirs = 0;
        long used = 0;
        for (int mine = 0; mine < count(); mine++) {
            for (long at = start(mine); at < end(mine); ) {
                while (other.start(theirs) + used == other.end(theirs)) {
                    theirs++;
                    used = 0;
                }
                long step = Math.min(end(mine) - at, other.end(theirs) - other.start(theirs) - used);
                if (at != other.start(theirs) + used) {
                    if (size == 0 || kept[size - 1] != at) {
                        kept[size] = at;
                        size += 2;
                    }
                    kept[size - 1] = at + step;
                    keptBytes += step;
                }
                at += step;
                used += step;
            }
        }
        return keptBytes == bytes ? this : new Ranges(Arrays.copyOf(kept, size), keptBytes);
    }

    @Override
    public String toString() {
        if (bytes == 0) {
            return "nothing";
        }
        String first = ModelMemory.describe(start(0), end(0));
        return count() == 1 ? first : first + " and " + Plurals.count(count() - 1, "more range");
    }
}
