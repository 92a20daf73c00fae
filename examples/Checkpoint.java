import io.muster.Communicator;
import io.muster.MismatchException;
import io.muster.Muster;
import io.muster.Op;
import io.muster.PeerFailedException;
import io.muster.Span;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.LongStream;

/**
 * Counts primes in steps, and saves its state after each. Kill a rank, and the job goes on from there: with the
 * survivors under the first command, and with new ranks under the second. Every host must see the file.
 *
 * <pre>
 * bin/muster run -n 4 --keep-going examples/Checkpoint.java FILE [STEPS]
 * bin/muster run -n 4 --max-restarts 3 examples/Checkpoint.java FILE [STEPS]
 * </pre>
 */
public final class Checkpoint {
    private static final long NUMBERS_PER_STEP = 200_000;

    public static void main(String[] args) throws IOException {
        if (args.length < 1 || args.length > 2 || (args.length == 2 && !args[1].matches("[0-9]{1,9}"))) {
            System.err.println("usage: Checkpoint FILE [STEPS]");
            System.exit(2);
        }
        Path file = Path.of(args[0]);
        long steps = args.length > 1 ? Long.parseLong(args[1]) : 50;

        Communicator world = Muster.join();
        while (true) {
            try {
                count(world, file, steps);
                break;
            } catch (PeerFailedException | MismatchException e) {
                // A rank that closes too soon shows as a mismatch. If nobody is missing, it is a bug.
                try (Communicator failed = world) {
                    world = failed.shrink();
                    if (world.size() == failed.size()) throw e;
                }
            }
        }
        world.close();
    }

    /** The state does not depend on the number of ranks, so any group can resume from it. */
    private static void count(Communicator world, Path file, long steps) throws IOException {
        long[] state = world.rank() == 0 ? load(file) : new long[2];
        world.bcast(Span.of(state), 0);
        long step = state[0];
        long primes = state[1];
        if (world.rank() == 0) System.out.println(world.size() + " ranks begin at step " + step);

        while (step < steps) {
            long first = step * NUMBERS_PER_STEP;
            long mine = LongStream.range(
                            first + NUMBERS_PER_STEP * world.rank() / world.size(),
                            first + NUMBERS_PER_STEP * (world.rank() + 1) / world.size())
                    .filter(Checkpoint::isPrime)
                    .count();
            primes += world.allreduce(mine, Op.SUM);
            step++;
            if (world.rank() == 0) save(file, step, primes);
        }
        if (world.rank() == 0) System.out.println(primes + " primes below " + step * NUMBERS_PER_STEP);
        // The others must not leave before the result is out, in case rank 0 dies first.
        world.barrier();
    }

    private static boolean isPrime(long number) {
        for (long divisor = 2; divisor * divisor <= number; divisor++) {
            if (number % divisor == 0) return false;
        }
        return number > 1;
    }

    private static long[] load(Path file) throws IOException {
        if (!Files.exists(file)) return new long[2];
        String[] words = Files.readString(file).strip().split(" ");
        if (!String.join(" ", words).matches("[0-9]{1,18} [0-9]{1,18}")) {
            System.err.println(file + " is not a checkpoint. Name a file that does not exist yet.");
            System.exit(2);
        }
        return new long[] {Long.parseLong(words[0]), Long.parseLong(words[1])};
    }

    /** A rank can die while it writes, so the old file is replaced in one step. */
    private static void save(Path file, long step, long primes) throws IOException {
        Path draft = Files.writeString(Path.of(file + ".new"), step + " " + primes + "\n");
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
