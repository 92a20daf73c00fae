package io.muster.internal.grid;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Ranks on a grid, in row-major order. A wrong argument throws {@link IllegalArgumentException}. */
public final class Cartesian {
    /** What lies past an open edge. */
    public static final int NO_RANK = -2;

    private final int[] lengths;
    private final boolean[] periodic;
    private final int size;

    public Cartesian(int[] lengths, boolean[] periodic) {
        this.lengths = lengths.clone();
        this.periodic = periodic.clone();
        checkOnePerDimension("periodic flags", periodic.length);
        long product = 1;
        for (int length : this.lengths) {
            product *= length;
            if (length < 1 || product > Integer.MAX_VALUE) {
                throw new IllegalArgumentException(
                        "a grid cannot be " + Arrays.toString(lengths) + ". Give lengths from 1, that fit the ranks.");
            }
        }
        size = (int) product;
    }

    /** These lengths, with each 0 filled in so that they hold the ranks: as nearly equal as can be, largest first. */
    public static int[] balanced(int ranks, int[] lengths) {
        int[] filled = lengths.clone();
        int rest = ranks;
        int free = 0;
        for (int length : filled) {
            free += length == 0 ? 1 : 0;
            rest = length == 0 ? rest : length < 0 || rest % length != 0 ? 0 : rest / length;
        }
        int[] factors = rest < 1 ? null : evenestFactors(rest, free, rest);
        if (factors == null) {
            throw new IllegalArgumentException("a grid of " + Arrays.toString(lengths) + " cannot hold exactly " + ranks
                    + " ranks. Give lengths whose product is that, with 0 for those to be chosen.");
        }
        for (int dimension = 0, next = 0; next < free; dimension++) {
            filled[dimension] = filled[dimension] == 0 ? factors[next++] : filled[dimension];
        }
        return filled;
    }

    /** Descending factors, of which the first is as small as can be, and then the second; null if there are none. */
    private static int @Nullable [] evenestFactors(int product, int count, int largest) {
        if (count == 0) {
            return product == 1 ? new int[0] : null;
        }
        int least = count == 1 ? product : 1;
        for (long first = least; first <= Math.min(largest, product); first++) {
            int[] rest = product % first == 0 ? evenestFactors((int) (product / first), count - 1, (int) first) : null;
            if (rest != null) {
                return IntStream.concat(IntStream.of((int) first), Arrays.stream(rest))
                        .toArray();
            }
        }
        return null;
    }

    public int size() {
        return size;
    }

    public int[] lengths() {
        return lengths.clone();
    }

    public boolean[] periodic() {
        return periodic.clone();
    }

    public int[] coordinatesOf(int rank) {
        if (rank < 0 || rank >= size) {
            throw new IllegalArgumentException("the rank is " + rank + ", but the ranks are 0 to " + (size - 1) + ".");
        }
        int[] coordinates = new int[lengths.length];
        for (int dimension = lengths.length - 1, rest = rank; dimension >= 0; dimension--) {
            coordinates[dimension] = rest % lengths[dimension];
            rest /= lengths[dimension];
        }
        return coordinates;
    }

    /** Coordinates wrap around where the grid is periodic. */
    public int rankAt(int[] coordinates) {
        checkOnePerDimension("coordinates", coordinates.length);
        int rank = 0;
        for (int dimension = 0; dimension < lengths.length; dimension++) {
            int place = wrap(dimension, coordinates[dimension]);
            if (place < 0) {
                return NO_RANK;
            }
            rank = rank * lengths[dimension] + place;
        }
        return rank;
    }

    public int neighbor(int rank, int dimension, long steps) {
        if (dimension < 0 || dimension >= lengths.length) {
            throw new IllegalArgumentException(
                    "the dimension is " + dimension + ", but the grid has " + lengths.length + ", numbered from 0.");
        }
        int stride = 1;
        for (int later = dimension + 1; later < lengths.length; later++) {
            stride *= lengths[later];
        }
        int own = rank / stride % lengths[dimension];
        int place = wrap(dimension, own + steps);
        return place < 0 ? NO_RANK : rank + (place - own) * stride;
    }

    /** The grid of the dimensions that are kept. */
    public Cartesian keeping(boolean[] kept) {
        checkOnePerDimension("flags", kept.length);
        int[] dimensions =
                IntStream.range(0, kept.length).filter(each -> kept[each]).toArray();
        boolean[] wraps = new boolean[dimensions.length];
        for (int index = 0; index < dimensions.length; index++) {
            wraps[index] = periodic[dimensions[index]];
        }
        return new Cartesian(
                Arrays.stream(dimensions).map(each -> lengths[each]).toArray(), wraps);
    }

    /** The ranks that differ from one only in the dimensions that are kept, in order. */
    public int[] ranksBeside(int rank, boolean[] kept) {
        checkOnePerDimension("flags", kept.length);
        int[] own = coordinatesOf(rank);
        return IntStream.range(0, size)
                .filter(other -> {
                    int[] theirs = coordinatesOf(other);
                    return IntStream.range(0, own.length).allMatch(each -> kept[each] || own[each] == theirs[each]);
                })
                .toArray();
    }

    /** Negative past an open edge. */
    private int wrap(int dimension, long place) {
        int length = lengths[dimension];
        return periodic[dimension] ? Math.floorMod(place, length) : place < 0 || place >= length ? -1 : (int) place;
    }

    private void checkOnePerDimension(String what, int count) {
        if (count != lengths.length) {
            throw new IllegalArgumentException(
                    "there are " + count + " " + what + " for " + lengths.length + " dimensions. Give one for each.");
        }
    }
}
