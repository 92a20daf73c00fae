package io.muster.internal.launcher.node;

import io.muster.internal.launcher.rank.RankNotice;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Cuts a stream of bytes after its newlines, and takes notices out of it. It decodes nothing. A line with a carriage
 * return in it redraws itself, as a progress bar does, and so is passed on as it comes.
 */
final class LineBuffer {
    private final int longestLine;
    private final Consumer<byte[]> lines;
    private final Consumer<RankNotice> notices;
    private byte[] held = new byte[256];
    private int size;
    private boolean redraws;

    /** A line of more than {@code longestLine} bytes is passed on in pieces, which bounds the memory held. */
    LineBuffer(int longestLine, Consumer<byte[]> lines, Consumer<RankNotice> notices) {
        this.longestLine = longestLine;
        this.lines = lines;
        this.notices = notices;
    }

    void append(byte[] bytes, int count) {
        if (size + count > held.length) held = Arrays.copyOf(held, 2 * (size + count));
        int complete = 0;
        for (int i = 0; i < count; i++) {
            held[size++] = bytes[i];
            redraws |= bytes[i] == '\r';
            if (bytes[i] != '\n') continue;
            Optional<RankNotice> notice = RankNotice.endingAt(held, size);
            if (notice.isPresent()) {
                size -= RankNotice.LENGTH;
                notices.accept(notice.get());
            } else {
                complete = size;
                redraws = false;
            }
        }
        pass(redraws || size - complete > longestLine ? startOfPossibleNotice(complete) : complete);
    }

    private int startOfPossibleNotice(int from) {
        for (int at = size - 1; at >= Math.max(from, size - RankNotice.LENGTH); at--) {
            if (held[at] == 0) return at;
        }
        return size;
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
