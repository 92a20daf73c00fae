package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import java.util.ArrayList;
import java.util.List;

/**
 * One exchange of a Bruck alltoall. Offset i stands for the block that has to travel from a rank to the one i further
 * on. The exchange moves, by {@code value * place}, the offsets below P that have this digit in base {@code radix}.
 */
record BruckDigit(int ranks, int radix, int place, int value) {
    /** The exchanges by place, lowest first. Those of one place are independent of each other. */
    static List<List<BruckDigit>> byPlace(int ranks, int radix) {
        List<List<BruckDigit>> places = new ArrayList<>();
        for (long place = 1; place < ranks; place *= radix) {
            List<BruckDigit> digits = new ArrayList<>();
            for (int value = 1; value < radix && value * place < ranks; value++) {
                digits.add(new BruckDigit(ranks, radix, (int) place, value));
            }
            places.add(digits);
        }
        return places;
    }

    int distance() {
        return value * place;
    }

    /** The number of offsets that it moves. */
    int count() {
        long period = (long) place * radix;
        return (int) (ranks / period * place + Math.max(0, Math.min(place, ranks % period - distance())));
    }

    int offset(int index) {
        return index / place * place * radix + distance() + index % place;
    }

    /** The blocks that it moves, from a row of one block per offset. */
    Area in(Area byOffset) {
        return byOffset.select(count(), this::offset);
    }
}
