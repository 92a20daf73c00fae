package io.muster.internal.p2p;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatchTableTest {
    private record Entry(int index, long context, int source, int tag) {}

    @Test
    void findsTheOldestEntryOfAKeyAsAListWould() {
        MatchTable table = new MatchTable();
        List<Entry> expected = new ArrayList<>();
        Random random = new Random(1);
        for (int turn = 0; turn < 60_000; turn++) {
            long context = random.nextInt(2);
            int source = random.nextInt(3);
            int tag = random.nextInt(turn % 2 == 0 ? 2 : 200);
            int action = random.nextInt(turn / 5000 % 2 == 0 ? 100 : 200);
            if (action < 60) {
                expected.add(new Entry(table.add(context, source, tag), context, source, tag));
            } else if (action < 65) {
                int oldest = expected.stream()
                        .filter(entry -> entry.context == context && entry.source == source && entry.tag == tag)
                        .mapToInt(Entry::index)
                        .findFirst()
                        .orElse(MatchTable.NONE);
                assertThat(table.find(context, source, tag)).isEqualTo(oldest);
            } else if (!expected.isEmpty()) {
                table.remove(expected.remove(action % 2 == 0 ? 0 : random.nextInt(expected.size())).index);
            }
            assertThat(table.oldest()).isEqualTo(expected.isEmpty() ? MatchTable.NONE : expected.get(0).index);
        }
        assertThat(table.capacity()).as("the capacity, which has grown").isGreaterThan(256);
    }

    /** Keys that differ in one field only, or in its high bits only, must still spread over the buckets. */
    @ParameterizedTest
    @CsvSource({"1, 0, 0", "0, 1, 0", "0, 0, 1", "0, 0, 1024", "0, 0, 10000"})
    void aLookUpPassesFewOtherEntriesHoweverManyThereAre(int contextStep, int sourceStep, int tagStep) {
        MatchTable table = new MatchTable();
        int entries = 40_000;
        int[] sharingABucket = new int[1 << 16];
        for (int each = 0; each < entries; each++) {
            table.add(each * contextStep, each * sourceStep, each * tagStep);
        }
        long passed = 0;
        for (int each = 0; each < entries; each++) {
            passed += sharingABucket[table.bucketOf(each * contextStep, each * sourceStep, each * tagStep)]++;
        }
        assertThat(passed).isLessThan(3L * entries);
    }
}
