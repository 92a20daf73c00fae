package io.muster.tests.support;

import io.muster.Communicator;
import io.muster.Type;
import io.muster.spi.Collective;
import java.util.List;
import java.util.Random;

/**
 * One call, checked against a serial reference. All ranks check the same trial; each draws its own kinds of memory and
 * its own layout of blocks from the seed.
 *
 * @param fold ignored unless the collective reduces
 * @param count of one block, in records of the op; the most, where blocks are uneven
 */
public record Trial(
        Collective collective,
        Type type,
        ReferenceOp fold,
        int count,
        int root,
        boolean inPlace,
        Style style,
        long seed) {
    /** The three ways to make a call. */
    public enum Style {
        BLOCKING,
        ASYNC,
        PERSISTENT
    }

    /** Draws all but the collective and the count. Ranks that use equal generators get equal trials. */
    public static Trial random(Random random, Collective collective, int size, int count) {
        ReferenceOp fold = pick(random, List.of(ReferenceOp.values()));
        Type type = pick(random, collective.reduces() ? fold.types() : List.of(Type.values()));
        Style style = pick(random, List.of(Style.values()));
        return new Trial(
                collective, type, fold, count, random.nextInt(size), random.nextBoolean(), style, random.nextLong());
    }

    public Trial at(int root, boolean inPlace) {
        return new Trial(collective, type, fold, count, root, inPlace, style, seed);
    }

    public Trial with(Type type, ReferenceOp fold) {
        return new Trial(collective, type, fold, count, root, inPlace, style, seed);
    }

    public Trial in(Style style) {
        return new Trial(collective, type, fold, count, root, inPlace, style, seed);
    }

    /** Makes the call, twice if it is persistent. The output must be right, and all other memory untouched. */
    public void check(Communicator world) {
        try (TrialRun run = new TrialRun(this, world)) {
            run.check();
        } catch (AssertionError | IllegalArgumentException e) {
            throw new AssertionError("rank " + world.rank() + " in " + this + ": " + e.getMessage(), e);
        }
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
