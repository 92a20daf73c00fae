import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.Span;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Counts the words of UTF-8 files in parallel, and prints the commonest. A word is a run of letters and digits, in
 * lower case.
 *
 * <pre>bin/muster run -n 4 examples/WordCount.java [--top N] FILE...</pre>
 */
public final class WordCount {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}]+");
    private static final Comparator<Map.Entry<String, Long>> COMMONEST_FIRST =
            Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey());

    public static void main(String[] args) throws IOException {
        try (Communicator world = Muster.join()) {
            // Rank 0 checks the command line, and tells the others how many words to keep.
            int[] top = {world.rank() == 0 ? checkedTop(args) : 0};
            world.bcast(Span.of(top), 0);

            Map<String, Long> seen = new HashMap<>();
            for (Path file : files(args)) {
                countShare(file, world.rank(), world.size(), seen);
            }
            Map<String, Long> owned = sendToOwners(world, seen);

            long words = world.allreduce(
                    owned.values().stream().mapToLong(Long::longValue).sum(), Op.SUM);
            long distinct = world.allreduce(owned.size(), Op.SUM);
            Blocks finalists = world.allgatherv(Span.of(encode(commonest(owned, top[0]))));
            if (world.rank() == 0) {
                Map<String, Long> counts = new HashMap<>();
                decode(finalists.span(), counts);
                commonest(counts, top[0])
                        .forEach(word -> System.out.printf("%7d %s%n", word.getValue(), word.getKey()));
                System.out.println(words + " words, " + distinct + " distinct");
            }
        }
    }

    /** Counts the lines that begin in this rank's share of the file's bytes. */
    private static void countShare(Path file, int rank, int size, Map<String, Long> counts) throws IOException {
        long length = Files.size(file);
        long at = length * rank / size;
        long end = length * (rank + 1) / size;
        CharsetDecoder decoder = UTF_8.newDecoder();
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            if (at > 0) {
                in.skipNBytes(at - 1);
                at += readLine(in).length;
            }
            while (at < end) {
                byte[] line = readLine(in);
                at += line.length + 1;
                WORD.matcher(decoder.decode(ByteBuffer.wrap(line)))
                        .results()
                        .forEach(word -> counts.merge(word.group().toLowerCase(Locale.ROOT), 1L, Long::sum));
            }
        } catch (CharacterCodingException e) {
            refuse(file + " is not UTF-8 text. Convert it, for instance with iconv.");
        }
    }

    private static byte[] readLine(InputStream in) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = in.read(); next >= 0 && next != '\n'; next = in.read()) {
            line.write(next);
        }
        return line.toByteArray();
    }

    /** Sends each word's count to the rank that its hash names, and returns the totals of this rank's words. */
    private static Map<String, Long> sendToOwners(Communicator world, Map<String, Long> seen) {
        List<List<Map.Entry<String, Long>>> byOwner = new ArrayList<>();
        for (int owner = 0; owner < world.size(); owner++) {
            byOwner.add(new ArrayList<>());
        }
        seen.entrySet()
                .forEach(word -> byOwner.get(Math.floorMod(word.getKey().hashCode(), world.size()))
                        .add(word));

        ByteArrayOutputStream outgoing = new ByteArrayOutputStream();
        long[] counts = new long[world.size()];
        for (int owner = 0; owner < world.size(); owner++) {
            byte[] block = encode(byOwner.get(owner));
            outgoing.writeBytes(block);
            counts[owner] = block.length;
        }
        Map<String, Long> owned = new HashMap<>();
        decode(
                world.alltoallv(Blocks.of(Span.of(outgoing.toByteArray()), counts))
                        .span(),
                owned);
        return owned;
    }

    private static List<Map.Entry<String, Long>> commonest(Map<String, Long> counts, int top) {
        return counts.entrySet().stream().sorted(COMMONEST_FIRST).limit(top).toList();
    }

    private static byte[] encode(List<Map.Entry<String, Long>> words) {
        StringBuilder text = new StringBuilder();
        words.forEach(word ->
                text.append(word.getKey()).append(' ').append(word.getValue()).append('\n'));
        return text.toString().getBytes(UTF_8);
    }

    private static void decode(Span bytes, Map<String, Long> counts) {
        UTF_8.decode(bytes.asByteBuffer())
                .toString()
                .lines()
                .map(line -> line.split(" "))
                .forEach(fields -> counts.merge(fields[0], Long.parseLong(fields[1]), Long::sum));
    }

    private static List<Path> files(String[] args) {
        return Arrays.stream(args).skip(hasTop(args) ? 2 : 0).map(Path::of).toList();
    }

    private static boolean hasTop(String[] args) {
        return args.length > 0 && args[0].equals("--top");
    }

    private static int checkedTop(String[] args) {
        if (files(args).isEmpty() || (hasTop(args) && !args[1].matches("[0-9]{1,9}"))) {
            refuse("usage: WordCount [--top N] FILE...");
        }
        for (Path file : files(args)) {
            if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
                refuse("cannot read the file " + file);
            }
        }
        return hasTop(args) ? Integer.parseInt(args[1]) : 10;
    }

    private static void refuse(String message) {
        System.err.println(message);
        System.exit(2);
    }
}
