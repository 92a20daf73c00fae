import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.shuffle.Shuffle;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** Joins a group of two as the given rank, in the given directory, and prints the results of a sum and a shuffle. */
public final class Embedder {
    public static void main(String[] args) {
        int rank = Integer.parseInt(args[0]);
        try (Communicator group = Muster.group("embedded")
                .rank(rank)
                .size(2)
                .directory(Path.of(args[1]))
                .join()) {
            System.out.println(group.allreduce(20L + rank, Op.SUM) + " " + shuffledSum(group));
        }
    }

    /** Rank r writes 100 (r + 1) to every partition. Returns the sum of the records that reach this rank. */
    static long shuffledSum(Communicator group) {
        AtomicLong sum = new AtomicLong();
        try (Shuffle shuffle = Shuffle.builder(group)
                .onRecord((source, partition, record) -> sum.addAndGet(record.readLong()))
                .open()) {
            for (int partition = 0; partition < shuffle.partitions(); partition++) {
                shuffle.begin(partition, Long.BYTES).writeLong(100L * (group.rank() + 1));
                shuffle.commit();
            }
            shuffle.finish();
        }
        return sum.get();
    }
}
