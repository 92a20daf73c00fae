package io.muster.tests.cluster;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.MusterException;
import io.muster.Op;
import io.muster.PeerFailedException;
import io.muster.Span;
import io.muster.tests.support.Command;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A rank that checks a few collectives and says where it is. With the argument {@code loop} it goes on for ever, and
 * with {@code outlive} until it is the last.
 */
final class Member {
    private static final int LONGS = 1 << 17;

    private Member() {}

    public static void main(String[] arguments) {
        try (Communicator world = Muster.join()) {
            System.out.println(tour(world));
            for (String argument : arguments) System.out.println("argument <" + argument + ">");
            while (List.of(arguments).contains("loop")) sum(world);
            if (List.of(arguments).contains("outlive")) outlive(world);
        } catch (MusterException e) {
            System.out.println("failed: " + e);
            System.exit(1);
        }
    }

    private static void outlive(Communicator world) {
        try {
            while (world.size() > 1) sum(world);
        } catch (PeerFailedException e) {
            try (Communicator survivors = world.shrink()) {
                System.out.println(tour(survivors));
                outlive(survivors);
            }
        }
    }

    static String tour(Communicator world) {
        long[] expected = LongStream.range(0, LONGS).toArray();
        for (int root = 0; root < world.size(); root++) {
            long[] data = world.rank() == root ? expected.clone() : new long[LONGS];
            world.bcast(Span.of(data), root);
            if (!Arrays.equals(data, expected)) throw new AssertionError("wrong data from rank " + root);
        }
        sum(world);
        try (Communicator node = world.splitByNode()) {
            return report(world.rank(), world.size(), node.allreduce(1L << world.rank(), Op.SUM));
        }
    }

    private static void sum(Communicator world) {
        long[] data = new long[LONGS];
        Arrays.fill(data, 1);
        Span span = Span.of(data);
        world.allreduce(span, span, Op.SUM);
        if (!LongStream.of(data).allMatch(sum -> sum == world.size())) throw new AssertionError("wrong sum");
    }

    /** What the ranks of a job say if they are on these nodes, one letter for each rank, as in {@code "aab"}. */
    static List<String> reportsOn(String nodes) {
        return IntStream.range(0, nodes.length())
                .mapToObj(rank -> report(
                        rank,
                        nodes.length(),
                        IntStream.range(0, nodes.length())
                                .filter(other -> nodes.charAt(other) == nodes.charAt(rank))
                                .mapToLong(other -> 1L << other)
                                .sum()))
                .toList();
    }

    private static String report(int rank, int size, long neighbours) {
        return "rank " + rank + " of " + size + " shares a node with " + Long.toBinaryString(neighbours);
    }

    /** A rank started by hand, with the variables that torchrun would set. */
    static Command process(int rank, int size, Object... arguments) {
        return Command.java(Member.class, arguments).env("RANK", rank).env("WORLD_SIZE", size);
    }
}
