import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.Request;
import io.muster.Span;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Lloyd's k-means on generated points in the plane. Each rank holds a share of the points; one allreduce per round adds
 * up what each cluster has gained.
 *
 * <pre>bin/muster run -n 4 examples/KMeans.java [POINTS [CLUSTERS]]</pre>
 */
public final class KMeans {
    private static final int MOST_ROUNDS = 200;

    // A cluster's row of totals.
    private static final int X = 0;
    private static final int Y = 1;
    private static final int MEMBERS = 2;
    private static final int ROW = 3;

    record Point(double x, double y) {
        /** The same on every rank: point i is scattered around the centre (10 c, 10 (c mod 2)) for c = i mod k. */
        static Point numbered(int index, int clusters) {
            SplittableRandom random = new SplittableRandom(index);
            int cluster = index % clusters;
            return new Point(10 * cluster + 2 * random.nextGaussian(), 10 * (cluster % 2) + 2 * random.nextGaussian());
        }

        double squaredDistance(Point other) {
            return (x - other.x) * (x - other.x) + (y - other.y) * (y - other.y);
        }
    }

    public static void main(String[] args) {
        if (args.length > 2 || !Arrays.stream(args).allMatch(word -> word.matches("[1-9][0-9]{0,8}"))) {
            System.err.println("usage: KMeans [POINTS [CLUSTERS]], both whole numbers from 1");
            System.exit(2);
        }
        int count = args.length > 0 ? Integer.parseInt(args[0]) : 1_000_000;
        int clusters = args.length > 1 ? Integer.parseInt(args[1]) : 4;

        try (Communicator world = Muster.join()) {
            Point[] points = IntStream.iterate(world.rank(), i -> i < count, i -> i + world.size())
                    .mapToObj(i -> Point.numbered(i, clusters))
                    .toArray(Point[]::new);
            Point[] centres = new Point[clusters];
            Arrays.setAll(centres, i -> Point.numbered(i, clusters));

            double[] totals = new double[clusters * ROW];
            Request addUp = world.persistent().allreduce(Span.of(totals), Span.of(totals), Op.SUM);
            int rounds = 0;
            do {
                assign(points, centres, totals);
                addUp.start().await();
                // All ranks get the same bits, so they stop in the same round.
            } while (moveCentres(centres, totals) && ++rounds < MOST_ROUNDS);

            for (int cluster = 0; world.rank() == 0 && cluster < clusters; cluster++) {
                Point centre = centres[cluster];
                System.out.printf(
                        Locale.ROOT,
                        "%.0f points around %.3f %.3f%n",
                        totals[cluster * ROW + MEMBERS],
                        centre.x,
                        centre.y);
            }
        }
    }

    private static void assign(Point[] points, Point[] centres, double[] totals) {
        Arrays.fill(totals, 0);
        for (Point point : points) {
            int nearest = 0;
            for (int cluster = 1; cluster < centres.length; cluster++) {
                if (point.squaredDistance(centres[cluster]) < point.squaredDistance(centres[nearest])) {
                    nearest = cluster;
                }
            }
            totals[nearest * ROW + X] += point.x;
            totals[nearest * ROW + Y] += point.y;
            totals[nearest * ROW + MEMBERS]++;
        }
    }

    /** Moves each centre to the mean of its points; false if none moved. */
    private static boolean moveCentres(Point[] centres, double[] totals) {
        boolean moved = false;
        for (int cluster = 0; cluster < centres.length; cluster++) {
            double members = totals[cluster * ROW + MEMBERS];
            if (members > 0) {
                Point mean = new Point(totals[cluster * ROW + X] / members, totals[cluster * ROW + Y] / members);
                moved |= !mean.equals(centres[cluster]);
                centres[cluster] = mean;
            }
        }
        return moved;
    }
}
