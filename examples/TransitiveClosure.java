import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.Span;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * Counts the pairs of vertices that a directed path connects. A vertex's rank keeps the edges that leave it and the
 * paths that end at it. Each round extends the newest paths by one edge and sends them on: a small, uneven alltoallv.
 *
 * <pre>bin/muster run -n 4 examples/TransitiveClosure.java [FILE]</pre>
 *
 * The file has an edge per line, as two numbers; {@code #} starts a comment. Without one, the graph is random.
 */
public final class TransitiveClosure {
    private static final Pattern EDGE = Pattern.compile("([0-9]{1,9})[\\s,;]+([0-9]{1,9})");

    public static void main(String[] args) throws IOException {
        try (Communicator world = Muster.join()) {
            long[] input = world.rank() > 0 ? new long[0] : args.length > 0 ? read(Path.of(args[0])) : randomEdges();

            // Turned round, an edge goes to the rank of the vertex that it leaves.
            Map<Integer, List<Integer>> successors = new HashMap<>();
            for (long edge : sendToEnds(world, LongStream.of(input).map(edge -> pair(to(edge), from(edge))))) {
                successors
                        .computeIfAbsent(to(edge), vertex -> new ArrayList<>())
                        .add(from(edge));
            }

            Set<Long> paths = new HashSet<>();
            LongStream found = LongStream.of(input);
            for (int length = 0; ; length++) {
                long[] fresh = LongStream.of(sendToEnds(world, found))
                        .filter(paths::add)
                        .toArray();
                if (world.allreduce(fresh.length, Op.SUM) == 0) {
                    long pairs = world.allreduce(paths.size(), Op.SUM);
                    if (world.rank() == 0) {
                        System.out.println(pairs + " connected pairs, at most " + length + " edges apart");
                    }
                    return;
                }
                found = LongStream.of(fresh)
                        .flatMap(path -> successors.getOrDefault(to(path), List.of()).stream()
                                .mapToLong(next -> pair(from(path), next)));
            }
        }
    }

    /** Sends each pair to the rank of its second vertex, and returns those that came here. */
    private static long[] sendToEnds(Communicator world, LongStream pairs) {
        long[] sorted = pairs.boxed()
                .sorted(Comparator.comparingInt(pair -> to(pair) % world.size()))
                .mapToLong(Long::longValue)
                .toArray();
        long[] counts = new long[world.size()];
        for (long pair : sorted) {
            counts[to(pair) % world.size()]++;
        }
        try (Span received = world.alltoallv(Blocks.of(Span.of(sorted), counts)).span()) {
            return LongStream.range(0, received.count()).map(received::getLong).toArray();
        }
    }

    private static long pair(int from, int to) {
        return (long) from << Integer.SIZE | to;
    }

    private static int from(long pair) {
        return (int) (pair >> Integer.SIZE);
    }

    private static int to(long pair) {
        return (int) pair;
    }

    private static long[] randomEdges() {
        Random random = new Random(1);
        return LongStream.generate(() -> pair(random.nextInt(2000), random.nextInt(2000)))
                .limit(2400)
                .toArray();
    }

    private static long[] read(Path file) throws IOException {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            refuse("cannot read the file " + file);
        }
        List<String> lines = new String(Files.readAllBytes(file), UTF_8)
                .replace("\uFEFF", "")
                .lines()
                .toList();
        LongStream.Builder edges = LongStream.builder();
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1).split("#", 2)[0].strip();
            Matcher edge = EDGE.matcher(line);
            if (edge.matches()) {
                edges.add(pair(Integer.parseInt(edge.group(1)), Integer.parseInt(edge.group(2))));
            } else if (!line.isEmpty()) {
                refuse(file + ", line " + number + ": expected two vertex numbers in UTF-8, not '" + line + "'");
            }
        }
        return edges.build().toArray();
    }

    private static void refuse(String message) {
        System.err.println(message);
        System.exit(2);
    }
}
