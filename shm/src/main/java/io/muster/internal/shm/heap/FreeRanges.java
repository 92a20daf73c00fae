package io.muster.internal.shm.heap;

import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** The free parts of a range of offsets, for best-fit allocation. No two of them touch. */
public final class FreeRanges {
    public static final long NONE = -1;

    /** Holes sort by length, so that the best fit takes one look-up. */
    public record Hole(long offset, long length) implements Comparable<Hole> {
        public long end() {
            return offset + length;
        }

        @Override
        public int compareTo(Hole other) {
            return length != other.length ? Long.compare(length, other.length) : Long.compare(offset, other.offset);
        }
    }

    private final NavigableMap<Long, Hole> byOffset = new TreeMap<>();
    private final NavigableSet<Hole> byLength = new TreeSet<>();

    public FreeRanges(long offset, long length) {
        add(offset, offset + length);
    }

    public long longest() {
        return byLength.isEmpty() ? 0 : byLength.last().length;
    }

    /** Takes the front of the shortest hole that is long enough, and returns its offset, or {@link #NONE}. */
    public long take(long length) {
        Hole hole = byLength.ceiling(new Hole(0, length));
        if (hole == null) {
            return NONE;
        }
        remove(hole);
        add(hole.offset + length, hole.end());
        return hole.offset;
    }

    /** Gives back all or part of what was taken, and returns the hole that it is now in. */
    public Hole give(long offset, long length) {
        Map.Entry<Long, Hole> before = byOffset.lowerEntry(offset);
        Hole after = byOffset.get(offset + length);
        return add(
                before != null && before.getValue().end() == offset ? remove(before.getValue()).offset : offset,
                after == null ? offset + length : remove(after).end());
    }

    private Hole add(long offset, long end) {
        Hole hole = new Hole(offset, end - offset);
        if (offset < end) {
            byOffset.put(offset, hole);
            byLength.add(hole);
        }
        return hole;
    }

    private Hole remove(Hole hole) {
        byOffset.remove(hole.offset);
        byLength.remove(hole);
        return hole;
    }
}
