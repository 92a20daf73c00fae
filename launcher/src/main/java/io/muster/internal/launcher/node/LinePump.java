package io.muster.internal.launcher.node;

import io.muster.internal.launcher.rank.RankNotice;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Forwards one output stream of a process as {@link Event.Lines}, on a thread of its own. */
final class LinePump {
    private static final int LONGEST_LINE = 64 << 20;
    private static final int QUIET_POLLS = 10;
    private static final long POLL_MILLIS = 100;

    private final LineBuffer buffer;
    private final Thread thread;

    /** Counts the starts and ends of reads, so it is odd during one. */
    private final AtomicLong steps;

    private LinePump(LineBuffer buffer, Thread thread, AtomicLong steps) {
        this.buffer = buffer;
        this.thread = thread;
        this.steps = steps;
    }

    static LinePump start(
            InputStream in, int rank, boolean stderr, Consumer<Event> events, Consumer<RankNotice> notices) {
        AtomicLong steps = new AtomicLong();
        LineBuffer buffer =
                new LineBuffer(LONGEST_LINE, bytes -> events.accept(new Event.Lines(rank, stderr, bytes)), notices);
        Thread thread = Daemons.create("output-" + rank, () -> pump(in, buffer, steps));
        thread.start();
        return new LinePump(buffer, thread, steps);
    }

    private static void pump(InputStream in, LineBuffer buffer, AtomicLong steps) {
        byte[] chunk = new byte[1 << 16];
        try (in) {
            while (true) {
                steps.incrementAndGet();
                int count = in.read(chunk);
                steps.incrementAndGet();
                if (count < 0) return;
                synchronized (buffer) {
                    buffer.append(chunk, count);
                }
            }
        } catch (IOException ignored) {
            // The pipe was closed, which is an end like any other.
        }
    }

    /**
     * Waits, once the process has ended, until all that it wrote is forwarded, however slowly that is taken. A child of
     * the process may hold the pipe open, so a read that stays blocked counts as the end.
     */
    void drain() throws InterruptedException {
        for (int quiet = 0; thread.isAlive() && quiet < QUIET_POLLS; ) {
            long before = steps.get();
            thread.join(POLL_MILLIS);
            quiet = before % 2 == 1 && steps.get() == before ? quiet + 1 : 0;
        }
        synchronized (buffer) {
            buffer.flush();
        }
    }
}
