package io.muster.internal.lab.model;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Who goes next, among the ranks that could. Arrival algorithms behave differently under each seed. */
final class Order {
    private final int seed;
    private final SplittableRandom random;
    private final ArrayDeque<Rank> ready = new ArrayDeque<>();
    private final BitSet queued = new BitSet();

    /** Seed 0 takes turns in rank order and 1 in reverse; others shuffle, and even ones let some ranks start late. */
    Order(int seed, List<Rank> ranks) {
        this.seed = seed;
        random = new SplittableRandom(seed);
        List<Rank> starters = new ArrayList<>(ranks);
        if (seed == 1) {
            Collections.reverse(starters);
        } else if (seed > 1) {
            Collections.shuffle(starters, new Random(random.nextLong()));
        }
        ready.addAll(starters);
        queued.set(0, ranks.size());
    }

    void wake(Rank rank) {
        if (queued.get(rank.number())) {
            return;
        }
        queued.set(rank.number());
        if (seed > 1 && (seed % 2 == 0 || random.nextBoolean())) {
            ready.addFirst(rank);
        } else {
            ready.addLast(rank);
        }
    }

    @Nullable
    Rank next() {
        Rank rank = ready.poll();
        if (rank != null) {
            queued.clear(rank.number());
        }
        return rank;
    }

    /** Which of some messages counts as the first to arrive. */
    int pick(int count) {
        return seed == 0 ? 0 : random.nextInt(count);
    }
}
