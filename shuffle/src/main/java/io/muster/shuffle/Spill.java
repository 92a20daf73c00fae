package io.muster.shuffle;

import org.jspecify.annotations.Nullable;

/** Room for one record that is longer than a chunk. It lies outside the budget, and is kept only while it is small. */
final class Spill implements AutoCloseable {
    private final long mostKept;
    private @Nullable Window window;

    Spill(long mostKept) {
        this.mostKept = mostKept;
    }

    /** The same window until {@link #recycle}, if the length is the same. */
    Window of(long length) {
        if (window == null || window.span().bytes() < length) {
            close();
            window = Window.allocate(Math.max(length, Math.min(mostKept, 2 * length)));
        }
        return window;
    }

    void recycle() {
        if (window != null && window.span().bytes() > mostKept) {
            close();
        }
    }

    @Override
    public void close() {
        if (window != null) {
            window.close();
            window = null;
        }
    }
}
