package io.muster.internal.lab.model;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;

/** One rank's made-up memory: a label for each byte. Notes get addresses here too, beside their real values. */
public final class ModelMemory {
    static final long INPUT = 1L << 56;
    static final long OUTPUT = 2L << 56;

    /** From here on lies what belongs to the plan, not to the caller. */
    public static final long SCRATCH = 3L << 56;

    private static final long NOTES = 4L << 56;
    private static final int NOTES_SHIFT = 36;
    private static final long ARRAY_START = Memory.arrayStart(long[].class);

    /** Keeps one allocation from continuing another by luck. */
    private static final int GAP = 64;

    /** A run's number is its position less its address. */
    private final IntervalMap<Label> labels = new IntervalMap<>(Label.PLAIN);

    private final List<long[]> notes = new ArrayList<>();
    private final IdentityHashMap<Object, Long> notesAddresses = new IdentityHashMap<>(2);
    private long allocated;

    /** Names a range as a plan's author knows it, such as {@code output[8..16)} or {@code note 3}. */
    public static String describe(long from, long to) {
        if (from >= NOTES) {
            long first = offsetInNotes(from) / Long.BYTES;
            long last = offsetInNotes(to - 1) / Long.BYTES;
            return first == last ? "note " + first : "notes " + first + " to " + last;
        }
        long base = from & -INPUT;
        String name = base == INPUT ? "input" : base == OUTPUT ? "output" : "scratch";
        return name + "[" + (from - base) + ".." + (to - base) + ")";
    }

    /** Starts a call with one label on all memory; each byte's position is its address. */
    public void fill(Label label) {
        labels.fill(label);
        allocated = 0;
    }

    long allocate(long bytes) {
        long address = SCRATCH + allocated;
        allocated += bytes + GAP;
        return address;
    }

    public long addressOf(long[] values, int index) {
        return addressOf(values) + (long) Objects.checkIndex(index, values.length) * Long.BYTES;
    }

    private long addressOf(Object values) {
        Long address = notesAddresses.get(values);
        if (address == null) {
            address = NOTES + ((long) notes.size() << NOTES_SHIFT);
            notes.add((long[]) values);
            notesAddresses.put(values, address);
        }
        return address;
    }

    /** One range for each piece, empty ones too. */
    public Ranges locate(IoVec ioVec) {
        long[] edges = new long[2 * ioVec.count()];
        Object lastBase = null;
        long origin = 0;
        for (int piece = 0; piece < ioVec.count(); piece++) {
            Object base = ioVec.base(piece);
            if (base != lastBase) {
                origin = base == null ? 0 : addressOf(base) - ARRAY_START;
                lastBase = base;
            }
            edges[2 * piece] = origin + ioVec.address(piece);
            edges[2 * piece + 1] = edges[2 * piece] + ioVec.length(piece);
        }
        return new Ranges(edges, ioVec.bytes());
    }

    public boolean isPlain(long from, long to) {
        return labels.isAll(from, to, Label.PLAIN);
    }

    public void put(long from, long to, Label label, long position) {
        labels.put(from, to, label, label == Label.PLAIN ? 0 : position - from);
    }

    public LabelledBytes read(Ranges ranges) {
        LabelledBytes payload = new LabelledBytes();
        Snapshot snapshot = null;
        for (int range = 0; range < ranges.count(); range++) {
            long at = ranges.start(range);
            for (int run = labels.find(at); at < ranges.end(range); run++) {
                long length = Math.min(labels.end(run), ranges.end(range)) - at;
                if (at >= NOTES && labels.value(run) == Label.PLAIN) {
                    snapshot = snapshot == null ? new Snapshot() : snapshot;
                    payload.add(snapshot, snapshot.take(notesAt(at), offsetInNotes(at), (int) length), length);
                } else {
                    payload.add(labels.value(run), at + labels.number(run), length);
                }
                at += length;
            }
        }
        return payload;
    }

    /** Fills the front of the ranges. */
    public void write(Ranges ranges, LabelledBytes payload) {
        int range = -1;
        long at = 0;
        long end = 0;
        for (int part = 0; part < payload.count(); part++) {
            for (long done = 0; done < payload.length(part); ) {
                while (at == end) {
                    at = ranges.start(++range);
                    end = ranges.end(range);
                }
                long step = Math.min(end - at, payload.length(part) - done);
                if (at >= NOTES && payload.label(part) instanceof Snapshot snapshot) {
                    snapshot.give(payload.position(part) + done, notesAt(at), offsetInNotes(at), step);
                    put(at, at + step, Label.PLAIN, 0);
                } else {
                    put(at, at + step, payload.label(part), payload.position(part) + done);
                }
                at += step;
                done += step;
            }
        }
    }

    private long[] notesAt(long address) {
        return notes.get((int) ((address - NOTES) >> NOTES_SHIFT));
    }

    private static long offsetInNotes(long address) {
        return address & (1L << NOTES_SHIFT) - 1;
    }
}
