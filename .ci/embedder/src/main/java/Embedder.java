import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import java.nio.file.Path;

/** Joins a group of two as the given rank, in the given directory, and prints a sum over both. */
public final class Embedder {
    public static void main(String[] args) {
        int rank = Integer.parseInt(args[0]);
        try (Communicator group =
                Muster.group("embedded").rank(rank).size(2).directory(Path.of(args[1])).join()) {
            System.out.println(group.allreduce(20L + rank, Op.SUM));
        }
    }
}
