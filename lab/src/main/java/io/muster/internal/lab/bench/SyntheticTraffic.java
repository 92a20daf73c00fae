package io.muster.internal.lab.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/** Made-up traffic, the same on every rank and in every run. */
public enum SyntheticTraffic implements TrafficPattern {
    /** All blocks are equal. */
    UNIFORM,
    /** Evenly distributed between nothing and twice the mean. */
    RANDOM,
    /** A sender's k-th largest block is 1/k of its largest. */
    ZIPF,
    /** A sender has data for one in eight of the other ranks, and for at least one. */
    SPARSE;

    private static final int SPARSE_SHARE = 8;

    /** Empty for the label of a user's table. */
    public static Optional<SyntheticTraffic> labelled(String label) {
        return Arrays.stream(values())
                .filter(each -> each.label().equals(label))
                .findFirst();
    }

    @Override
    public long[][] words(int ranks, long meanWords) {
        Random random = new Random(ranks);
        double harmonic =
                IntStream.rangeClosed(1, ranks).mapToDouble(k -> 1.0 / k).sum();
        int served = Math.max(1, (ranks - 1) / SPARSE_SHARE);
        long[][] words = new long[ranks][ranks];
        for (int sender = 0; sender < ranks; sender++) {
            List<Integer> receivers = othersFirst(sender, ranks, random);
            for (int place = 0; place < ranks; place++) {
                double weight = switch (this) {
                    case UNIFORM -> 1;
                    case RANDOM -> 2 * random.nextDouble();
                    case ZIPF -> ranks / harmonic / (place + 1);
                    case SPARSE -> place < served ? (double) ranks / served : 0;
                };
                words[sender][receivers.get(place)] = Math.round(weight * (double) meanWords);
            }
        }
        return words;
    }

    private static List<Integer> othersFirst(int sender, int ranks, Random random) {
        List<Integer> receivers = new ArrayList<>();
        IntStream.range(0, ranks).filter(rank -> rank != sender).forEach(receivers::add);
        Collections.shuffle(receivers, random);
        receivers.add(sender);
        return receivers;
    }

    @Override
    public String label() {
        return Workload.word(this);
    }
}
