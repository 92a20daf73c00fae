import io.aeron.Aeron;
import io.aeron.ExclusivePublication;
import io.aeron.Subscription;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.BufferClaim;
import io.aeron.logbuffer.FragmentHandler;
import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.Request;
import io.muster.Serializer;
import io.muster.shuffle.Shuffle;
import java.util.Arrays;
import java.util.Locale;
import java.util.UUID;
import net.openhft.chronicle.bytes.BytesOut;

/**
 * Two ranks stream records to each other through the shuffle and through Aeron IPC, in turn and with 16 MiB each.
 * docs/performance.md has the command, which puts Aeron on the class path.
 */
public final class ShuffleAgainstAeron {
    private static final int[] RECORD_BYTES = {16, 128, 1024};
    private static final int WARM_UPS = 4;
    private static final int PAIRS = 15;
    private static final long BUDGET_BYTES = 16 << 20;
    private static final int RECORDS_PER_TURN = 256;

    private final Communicator world;
    private final Aeron aeron;

    /** Null on rank 1. There is no core for a thread of the driver's, so rank 0 runs it between its own steps. */
    private final MediaDriver driver;

    private final ExclusivePublication publication;
    private final Subscription subscription;
    private long sum;
    private long received;

    private ShuffleAgainstAeron(Communicator world, Aeron aeron, MediaDriver driver) {
        this.world = world;
        this.aeron = aeron;
        this.driver = driver;
        // A stream has three terms.
        publication = aeron.addExclusivePublication("aeron:ipc?term-length=4m", 1 + world.rank());
        subscription = aeron.addSubscription("aeron:ipc", 2 - world.rank());
        while (!publication.isConnected() || !subscription.isConnected()) runDriver();
    }

    public static void main(String[] args) {
        try (Communicator world = Muster.join()) {
            if (world.size() != 2) throw new IllegalArgumentException("run this with -n 2, not " + world.size());
            String directory = world.objects(Serializer.strings()).bcast("/dev/shm/aeron-" + UUID.randomUUID(), 0);
            try (MediaDriver driver = world.rank() == 0 ? launchDriver(directory) : null) {
                world.barrier();
                try (Aeron aeron = connect(directory, driver)) {
                    ShuffleAgainstAeron comparison = new ShuffleAgainstAeron(world, aeron, driver);
                    for (int bytes : RECORD_BYTES) comparison.compare(bytes / Long.BYTES);
                }
            }
        }
    }

    private static MediaDriver launchDriver(String directory) {
        return MediaDriver.launch(new MediaDriver.Context()
                .threadingMode(ThreadingMode.INVOKER)
                .aeronDirectoryName(directory)
                .dirDeleteOnShutdown(true));
    }

    private static Aeron connect(String directory, MediaDriver driver) {
        return Aeron.connect(new Aeron.Context()
                .aeronDirectoryName(directory)
                .useConductorAgentInvoker(driver != null)
                .driverAgentInvoker(driver == null ? null : driver.sharedAgentInvoker()));
    }

    /** A run moves 256 MiB each way, or 2 million records if that is less. */
    private void compare(int words) {
        int records = Math.min(2 << 20, (32 << 20) / words);
        double[] speedups = new double[WARM_UPS + PAIRS];
        for (int pair = 0; pair < speedups.length; pair++) {
            long muster = nanos(words, records, () -> throughShuffle(words, records));
            speedups[pair] = (double) nanos(words, records, () -> throughAeron(words, records)) / muster;
        }
        Arrays.sort(speedups, WARM_UPS, speedups.length);
        if (world.rank() == 0) {
            double median = speedups[WARM_UPS + PAIRS / 2];
            System.out.printf(Locale.ROOT, "%4d bytes: %.2f times as fast as Aeron%n", words * Long.BYTES, median);
        }
    }

    /** The time of the slower rank. */
    private long nanos(int words, long records, Runnable stream) {
        sum = 0;
        received = 0;
        world.barrier();
        long start = System.nanoTime();
        stream.run();
        long own = System.nanoTime() - start;
        if (sum != records * (records - 1) / 2 * words) world.abort("the words add up to " + sum);
        // The other rank may still need the driver.
        Request bothHaveEnded = world.async().barrier();
        while (!bothHaveEnded.test()) runDriver();
        return world.allreduce(own, Op.MAX);
    }

    private void throughShuffle(int words, int records) {
        try (Shuffle shuffle = Shuffle.open(world, BUDGET_BYTES, (source, record) -> {
            long ofRecord = 0;
            for (int word = 0; word < words; word++) ofRecord += record.readLong();
            count(ofRecord);
        })) {
            for (int number = 0; number < records; number++) {
                BytesOut<?> out = shuffle.begin(1 - world.rank(), (long) words * Long.BYTES);
                for (int word = 0; word < words; word++) out.writeLong(number);
                shuffle.commit();
            }
            shuffle.finish();
        }
    }

    private void throughAeron(int words, int records) {
        FragmentHandler reader = (buffer, offset, length, header) -> {
            long ofRecord = 0;
            for (int at = offset; at < offset + length; at += Long.BYTES) ofRecord += buffer.getLong(at);
            count(ofRecord);
        };
        BufferClaim out = new BufferClaim();
        int sent = 0;
        while (sent < records || received < records) {
            int endOfTurn = Math.min(records, sent + RECORDS_PER_TURN);
            while (sent < endOfTurn && publication.tryClaim(words * Long.BYTES, out) > 0) {
                for (int word = 0; word < words; word++) out.buffer().putLong(out.offset() + word * Long.BYTES, sent);
                out.commit();
                sent++;
            }
            subscription.poll(reader, RECORDS_PER_TURN);
            runDriver();
        }
    }

    private void count(long sumOfRecord) {
        sum += sumOfRecord;
        received++;
    }

    private void runDriver() {
        if (driver != null) {
            driver.sharedAgentInvoker().invoke();
            aeron.conductorAgentInvoker().invoke();
        }
    }
}
