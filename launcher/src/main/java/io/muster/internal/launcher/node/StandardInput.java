package io.muster.internal.launcher.node;

import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads the launcher's input for a remote rank. A read may block for ever, and outlast the attempt that asked. */
final class StandardInput {
    private static final int CHUNK = 1 << 16;
    private static final Executor READER = Executors.newSingleThreadExecutor(task -> Daemons.create("input", task));

    /** What nobody has taken yet. Only the reader's thread uses it. */
    private static byte @Nullable [] unread;

    private StandardInput() {}

    /** Offers the next bytes, or none at the end. If the taker declines them, the next gets them. */
    static void offerNext(Predicate<byte[]> taker, Consumer<Event> events) {
        READER.execute(() -> {
            byte[] bytes = unread == null ? read(events) : unread;
            unread = taker.test(bytes) ? null : bytes;
        });
    }

    private static byte[] read(Consumer<Event> events) {
        byte[] chunk = new byte[CHUNK];
        try {
            return Arrays.copyOf(chunk, Math.max(0, System.in.read(chunk)));
        } catch (IOException e) {
            events.accept(new Event.Note("cannot read the standard input: " + e.getMessage()));
            return new byte[0];
        }
    }
}
