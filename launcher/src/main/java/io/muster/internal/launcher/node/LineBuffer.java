package io.muster.internal.launcher.node;

import io.muster.internal.launcher.rank.ExitReport;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** Cuts a stream of bytes after its newlines, and takes exit reports out of it. It decodes nothing. */
final class LineBuffer {
    private final int longestLine;
    private final Consumer<byte[]> lines;
    private final IntConsumer causes;
    private byte[] held = new byte[256];
    private int size;

    /** A line of more than {@code longestLine} bytes is passed on in pieces, which bounds the memory held. */
    LineBuffer(int longestLine, Consumer<byte[]> lines, IntConsumer causes) {
        this.longestLine = longestLine;
        this.lines = lines;
        this.causes = causes;
    }

    void append(byte[] bytes, int count) {
        if (size + count > held.length) held = Arrays.copyOf(held, 2 * (size + count));
        int complete = 0;
        for (int i = 0; i < count; i++) {
            held[size++] = bytes[i];
            if (bytes[i] != '\n') continue;
            OptionalInt cause = ExitReport.endingAt(held, size);
            if (cause.isPresent()) {
                size -= ExitReport.LENGTH;
                causes.accept(cause.getAsInt());
            } else {
                complete = size;
            }
        }
        // The tail stays, since it may be the start of a report.
        pass(size - complete > longestLine + ExitReport.LENGTH ? size - ExitReport.LENGTH : complete);
    }

    /** Passes on a last line that has no newline. */
    void flush() {
        pass(size);
    }

    private void pass(int count) {
        if (count == 0) return;
        byte[] passed = Arrays.copyOf(held, count);
        size -= count;
        System.arraycopy(held, count, held, 0, size);
        lines.accept(passed);
    }
}
