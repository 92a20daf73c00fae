package io.muster.internal.lab.bench.rank;

import io.muster.Communicator;
import io.muster.Op;
import io.muster.Span;
import io.muster.internal.os.Cpus;
import io.muster.internal.os.Memory;
import io.muster.internal.settings.Settings;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Passes a bare cache line between ranks 0 and 1. All ranks call each method together. */
final class HopProbe {
    private static final VarHandle WORDS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final int HOPS = 2000;
    private static final int FLAG_SPACING = Memory.LINE_PAIR;
    private static final int NAME_BYTES = 256;

    /** Short calls get {@link #pass} compiled as a whole. */
    private static final int BATCH = 20;

    private final Communicator control;
    private final @Nullable ByteBuffer flags;
    private long timedCall;

    /** Unless the two ranks {@code canSpin} on two cores of one machine, every probe gives 0. */
    HopProbe(Communicator control, boolean canSpin) throws IOException {
        this.control = control;
        this.flags = canSpin ? share(control) : null;
    }

    private static @Nullable ByteBuffer share(Communicator control) throws IOException {
        byte[] name = new byte[NAME_BYTES];
        Path directory = Settings.ofProcess(Map.of()).get(Settings.DIRECTORY);
        if (control.rank() == 0) {
            Path created = Files.createTempFile(directory, "hop-probe", "");
            ByteBuffer.wrap(name).put(created.getFileName().toString().getBytes(StandardCharsets.US_ASCII));
        }
        control.bcast(Span.of(name), 0);
        Path file = directory.resolve(new String(name, StandardCharsets.US_ASCII).trim());
        try {
            ByteBuffer mapped = control.rank() < 2 ? map(file) : null;
            control.barrier();
            return mapped;
        } finally {
            Files.deleteIfExists(file);
        }
    }

    private static ByteBuffer map(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            return channel.map(FileChannel.MapMode.READ_WRITE, 0, 2L * FLAG_SPACING);
        }
    }

    /**
     * Rank 0's nanoseconds for one hop, right now; -1 if the two share a CPU, where each hop would take a time slice.
     */
    double nanos() {
        double nanos = 0;
        long cpu = flags == null ? 0 : Cpus.current() + 1L;
        long first = control.allreduce(control.rank() == 0 ? cpu : 0, Op.MAX);
        if (control.allreduce(control.rank() == 1 ? cpu : 0, Op.MAX) == first) {
            return first == 0 ? 0 : -1;
        }
        if (flags != null) {
            pass(flags, 2);
            long start = System.nanoTime();
            for (int hops = 0; hops < HOPS; hops += BATCH) {
                pass(flags, BATCH);
            }
            nanos = (double) (System.nanoTime() - start) / HOPS;
        }
        return control.allreduce(control.rank() == 0 ? nanos : 0, Op.MAX);
    }

    private void pass(ByteBuffer lines, int hops) {
        int rank = control.rank();
        for (int hop = 0; hop < hops; hop++) {
            long now = ++timedCall;
            int writer = (int) (now & 1);
            if (writer == rank) {
                WORDS.setRelease(lines, writer * FLAG_SPACING, now);
            } else {
                while ((long) WORDS.getAcquire(lines, writer * FLAG_SPACING) != now) {
                    // No pause instruction: it would add its own latency to the hop.
                }
            }
        }
    }
}
