package io.muster.internal.net;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;

/** Runs socket events, timers and posted tasks on the one thread that polls it. */
final class Reactor implements AutoCloseable {
    private static final long TICK_MILLIS = 100;
    private static final long LONGEST_STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(5 * TICK_MILLIS);

    private final Selector selector = Selector.open();
    private final Queue<Runnable> posted = new ConcurrentLinkedQueue<>();
    private final TreeSet<Timer> timers =
            new TreeSet<>(Comparator.<Timer>comparingLong(timer -> timer.due).thenComparingLong(timer -> timer.order));
    private long timersMade;
    private long lastReading = System.nanoTime();

    /** Stands still while this process is stopped, so that a rank does not blame its own pause on a peer. */
    private long awakeNanos;

    final class Timer {
        private final long order = timersMade++;
        private final long due;
        private final Runnable action;

        private Timer(long due, Runnable action) {
            this.due = due;
            this.action = action;
        }

        void cancel() {
            timers.remove(this);
        }
    }

    Reactor() throws IOException {}

    SelectionKey register(SelectableChannel channel, int interest, Runnable whenReady) throws IOException {
        return channel.configureBlocking(false).register(selector, interest, whenReady);
    }

    Timer after(long millis, Runnable action) {
        Timer timer = new Timer(now() + TimeUnit.MILLISECONDS.toNanos(millis), action);
        timers.add(timer);
        return timer;
    }

    /** The one method that any thread may call. */
    void post(Runnable task) {
        posted.add(task);
        selector.wakeup();
    }

    /** Waits until something happens, at most for the given time, and handles it. */
    void poll(long maxMillis) {
        long millis = maxMillis;
        if (!timers.isEmpty()) {
            long untilDue = TimeUnit.NANOSECONDS.toMillis(timers.first().due - now()) + 1;
            millis = Math.min(millis, Math.min(untilDue, TICK_MILLIS));
        }
        try {
            if (millis > 0) selector.select(millis);
            else selector.selectNow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        List<SelectionKey> ready = List.copyOf(selector.selectedKeys());
        selector.selectedKeys().clear();
        for (SelectionKey key : ready) {
            if (key.isValid()) ((Runnable) key.attachment()).run();
        }
        for (Runnable task = posted.poll(); task != null; task = posted.poll()) task.run();
        long now = now();
        while (!timers.isEmpty() && timers.first().due <= now) {
            Timer timer = timers.first();
            timer.cancel();
            timer.action.run();
        }
    }

    private long now() {
        long reading = System.nanoTime();
        awakeNanos += Math.min(reading - lastReading, LONGEST_STEP_NANOS);
        lastReading = reading;
        return awakeNanos;
    }

    /** Closes every registered channel too. */
    @Override
    public void close() {
        if (!selector.isOpen()) return;
        for (SelectionKey key : List.copyOf(selector.keys())) closeQuietly(key.channel());
        closeQuietly(selector);
    }

    static void closeQuietly(Closeable resource) {
        try {
            resource.close();
        } catch (IOException ignored) {
            // Linux releases the descriptor whatever close returns.
        }
    }
}
