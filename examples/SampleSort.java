import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.Span;
import io.muster.shuffle.Shuffle;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.zip.CRC32C;

/**
 * Sorts random 100-byte records by their 10-byte keys across all ranks, and validates the result.
 *
 * <pre>bin/muster run -n 4 examples/SampleSort.java [RECORDS_PER_RANK]</pre>
 */
public final class SampleSort {
    private static final int RECORD_BYTES = 100;
    private static final int KEY_BYTES = 10;
    private static final int SAMPLES_PER_RANK = 256;
    private static final long BUDGET_BYTES = 8 << 20;
    private static final Comparator<byte[]> BY_KEY =
            (left, right) -> Arrays.compareUnsigned(left, 0, KEY_BYTES, right, 0, KEY_BYTES);

    private SampleSort() {}

    public static void main(String[] args) {
        if (args.length > 1 || (args.length == 1 && !args[0].matches("\\d{1,9}"))) {
            System.err.println("usage: SampleSort [RECORDS_PER_RANK]");
            System.exit(2);
        }
        try (Communicator world = Muster.join()) {
            List<byte[]> input = generate(world.rank(), args.length == 0 ? 250_000 : Integer.parseInt(args[0]));
            List<byte[]> output = exchange(world, input, splitters(world, input));
            output.sort(BY_KEY);
            validate(world, input, output);
        }
    }

    private static List<byte[]> generate(int rank, int count) {
        SplittableRandom random = new SplittableRandom(rank);
        List<byte[]> records = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            byte[] record = new byte[RECORD_BYTES];
            random.nextBytes(record);
            records.add(record);
        }
        return records;
    }

    /** The keys at which ranks 1, 2 and so on begin. The input is in random order, so its front is a fair sample. */
    private static byte[][] splitters(Communicator world, List<byte[]> input) {
        List<byte[]> samples = allKeys(world, input.subList(0, Math.min(SAMPLES_PER_RANK, input.size())));
        samples.sort(BY_KEY);
        byte[][] splitters = new byte[samples.isEmpty() ? 0 : world.size() - 1][];
        Arrays.setAll(splitters, index -> samples.get((index + 1) * samples.size() / world.size()));
        return splitters;
    }

    private static List<byte[]> exchange(Communicator world, List<byte[]> input, byte[][] splitters) {
        List<byte[]> received = new ArrayList<>();
        try (Shuffle shuffle = Shuffle.open(world, BUDGET_BYTES, (source, record) -> {
            byte[] copy = new byte[RECORD_BYTES];
            record.read(copy);
            received.add(copy);
        })) {
            for (byte[] record : input) {
                int found = Arrays.binarySearch(splitters, record, BY_KEY);
                shuffle.write(found >= 0 ? found + 1 : -found - 1, record, 0, RECORD_BYTES);
            }
            shuffle.finish();
        }
        return received;
    }

    /** Checks the order within and between ranks, and that the records are those that went in. */
    private static void validate(Communicator world, List<byte[]> input, List<byte[]> output) {
        List<byte[]> ends = output.isEmpty() ? List.of() : List.of(output.get(0), output.get(output.size() - 1));
        boolean ordered = isSorted(allKeys(world, ends)) && isSorted(output);
        long[] totals = {
            ordered ? 0 : 1, output.size() - input.size(), checksum(output) - checksum(input), output.size()
        };
        world.allreduce(Span.of(totals), Span.of(totals), Op.SUM);
        if (totals[0] != 0 || totals[1] != 0 || totals[2] != 0) {
            throw new IllegalStateException(
                    "ranks out of order, records gained, checksum gained, records: " + Arrays.toString(totals));
        }
        if (world.rank() == 0) {
            System.out.println(
                    totals[3] + " records are sorted across " + world.size() + " ranks, and none has changed");
        }
    }

    /** The keys of some records of every rank, in rank order. */
    private static List<byte[]> allKeys(Communicator world, List<byte[]> records) {
        ByteBuffer mine = ByteBuffer.allocate(records.size() * KEY_BYTES);
        records.forEach(record -> mine.put(record, 0, KEY_BYTES));
        List<byte[]> keys = new ArrayList<>();
        try (Span all = world.allgatherv(Span.of(mine.array())).span()) {
            for (long at = 0; at < all.count(); at += KEY_BYTES) {
                byte[] key = new byte[KEY_BYTES];
                Span.of(key).copyFrom(all.slice(at, KEY_BYTES));
                keys.add(key);
            }
        }
        return keys;
    }

    private static boolean isSorted(List<byte[]> records) {
        for (int index = 1; index < records.size(); index++) {
            if (BY_KEY.compare(records.get(index - 1), records.get(index)) > 0) {
                return false;
            }
        }
        return true;
    }

    private static long checksum(List<byte[]> records) {
        CRC32C crc = new CRC32C();
        long sum = 0;
        for (byte[] record : records) {
            crc.reset();
            crc.update(record);
            sum += crc.getValue();
        }
        return sum;
    }
}
