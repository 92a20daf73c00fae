package io.muster.internal.lab.model;

import io.muster.internal.os.Memory;
import java.util.Arrays;
import java.util.Objects;

/** The real values of notes, on their way through messages and scratch memory. */
public final class Snapshot implements Label {
    private static final long LONGS = Memory.arrayStart(long[].class);
    private static final long BYTES = Memory.arrayStart(byte[].class);

    private byte[] bytes = {};
    private int size;

    Snapshot() {}

    /** Keeps a range of the notes' bytes, and returns its position here. */
    long take(long[] notes, long offset, int length) {
        Objects.checkFromIndexSize(offset, length, (long) notes.length * Long.BYTES);
        if (size + length > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + length, 2 * size));
        }
        Memory.copy(notes, LONGS + offset, bytes, BYTES + size, length);
        int position = size;
        size += length;
        return position;
    }

    void give(long position, long[] notes, long offset, long length) {
        Objects.checkFromIndexSize(position, length, size);
        Objects.checkFromIndexSize(offset, length, (long) notes.length * Long.BYTES);
        Memory.copy(bytes, BYTES + position, notes, LONGS + offset, length);
    }
}
