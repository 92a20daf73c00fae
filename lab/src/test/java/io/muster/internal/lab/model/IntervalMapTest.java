package io.muster.internal.lab.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IntervalMapTest {
    @Test
    void agreesWithAnArrayAndMergesEqualNeighbours() {
        Random random = new Random(1);
        IntervalMap<Boolean> map = new IntervalMap<>(false);
        int[] codes = new int[40];
        for (int round = 0; round < 2000; round++) {
            int from = random.nextInt(codes.length);
            int to = Math.min(codes.length, from + random.nextInt(8));
            int code = random.nextInt(4);
            Arrays.fill(codes, from, to, code);
            map.put(from, to, code % 2 == 1, code / 2);
            int[] found = IntStream.range(0, codes.length)
                    .map(map::find)
                    .map(run -> (map.value(run) ? 1 : 0) + 2 * (int) map.number(run))
                    .toArray();
            assertThat(found).isEqualTo(codes);
            assertThat(map.find(codes.length - 1) - map.find(0))
                    .isEqualTo(IntStream.range(1, codes.length)
                            .filter(at -> codes[at] != codes[at - 1])
                            .count());
        }
    }
}
