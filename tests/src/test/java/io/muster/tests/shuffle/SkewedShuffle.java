package io.muster.tests.shuffle;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.shuffle.Shuffle;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import net.openhft.chronicle.bytes.BytesOut;

/**
 * Shuffles 128-byte records, nine in ten of them to a slow rank 0. As a program it is the benchmark of how time and
 * memory grow with the data; its arguments are the MiB that all ranks write together in each run.
 */
public final class SkewedShuffle {
    static final long BUDGET = 16 << 20;

    private static final int WORDS = 16;
    private static final int RECORDS_PER_PAUSE = 8192;

    record Outcome(long checksumWritten, long checksumRead, long mostBytesHeld) {}

    private SkewedShuffle() {}

    public static void main(String[] args) {
        try (Communicator world = Muster.join()) {
            for (String mebibytes : args) {
                long start = System.nanoTime();
                Outcome outcome = run(world, (Long.parseLong(mebibytes) << 20) / world.size());
                if (world.rank() == 0) {
                    System.out.printf("%s MiB: %.2f s, %s%n", mebibytes, (System.nanoTime() - start) / 1e9, outcome);
                }
            }
        }
    }

    static Outcome run(Communicator world, long bytes) {
        long idle = bytesHeld(world);
        long mostHeld = 0;
        long written = 0;
        long[] sumAndCount = {0, 0};
        SplittableRandom random = new SplittableRandom(world.rank());
        try (Shuffle shuffle = Shuffle.open(world, BUDGET, (source, record) -> {
            for (int word = 1; word <= WORDS; word++) {
                sumAndCount[0] += word * record.readLong();
            }
            if (world.rank() == 0 && ++sumAndCount[1] % RECORDS_PER_PAUSE == 0) {
                LockSupport.parkNanos(1_000_000);
            }
        })) {
            for (long index = 0; index < bytes / Long.BYTES / WORDS; index++) {
                int destination = index % 10 != 0 || world.size() == 1 ? 0 : 1 + random.nextInt(world.size() - 1);
                BytesOut<?> out = shuffle.begin(destination, WORDS * Long.BYTES);
                for (int word = 1; word <= WORDS; word++) {
                    long value = random.nextLong();
                    out.writeLong(value);
                    written += word * value;
                }
                shuffle.commit();
                if (index % RECORDS_PER_PAUSE == 0) {
                    mostHeld = Math.max(mostHeld, bytesHeld(world) - idle);
                }
            }
            shuffle.finish();
        }
        return new Outcome(
                world.allreduce(written, Op.SUM),
                world.allreduce(sumAndCount[0], Op.SUM),
                world.allreduce(mostHeld, Op.MAX));
    }

    private static long bytesHeld(Communicator world) {
        return world.sharedBytesInUse() + world.privateBytesInUse();
    }
}
