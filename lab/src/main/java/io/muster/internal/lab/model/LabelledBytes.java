package io.muster.internal.lab.model;

import java.util.Arrays;

/** A run of labelled bytes that has been read from a {@link ModelMemory}. */
public final class LabelledBytes {
    private Label[] labels = new Label[2];
    private long[] positions = new long[2];
    private long[] lengths = new long[2];
    private int count;

    public int count() {
        return count;
    }

    public Label label(int part) {
        return labels[part];
    }

    public long position(int part) {
        return positions[part];
    }

    public long length(int part) {
        return lengths[part];
    }

    public void add(Label label, long position, long length) {
        int last = count - 1;
        if (last >= 0
                && labels[last] == label
                && (label == Label.PLAIN || positions[last] + lengths[last] == position)) {
            lengths[last] += length;
            return;
        }
        if (count == labels.length) {
            labels = Arrays.copyOf(labels, 2 * count);
            positions = Arrays.copyOf(positions, 2 * count);
            lengths = Arrays.copyOf(lengths, 2 * count);
        }
        labels[count] = label;
        positions[count] = position;
        lengths[count++] = length;
    }
}
