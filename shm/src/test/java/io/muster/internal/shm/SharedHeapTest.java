package io.muster.internal.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.internal.os.Memory;
import io.muster.internal.os.OsException;
import io.muster.internal.shm.heap.SharedHeap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class SharedHeapTest {
    @TempDir
    Path directory;

    @Test
    void blocksComeZeroedStayIntactAndCoalesce() {
        try (LocalGroup group = new LocalGroup(directory, 1)) {
            SharedHeap heap = group.heaps.get(0);
            Random random = new Random(2);
            List<long[]> held = new ArrayList<>();
            for (int turn = 1; turn <= 1000 || !held.isEmpty(); turn++) {
                if (turn <= 1000 && (held.isEmpty() || random.nextBoolean())) {
                    long words = 1 + random.nextInt(random.nextBoolean() ? 20 : 3000);
                    long address = heap.allocate(words * Long.BYTES);
                    assertThat(wordsAt(address, words)).containsExactly(0L);
                    for (long word = 0; word < words; word++) {
                        Memory.putLong(address + word * Long.BYTES, turn);
                    }
                    held.add(new long[] {address, words, turn});
                } else {
                    long[] block = held.remove(random.nextInt(held.size()));
                    assertThat(wordsAt(block[0], block[1])).containsExactly(block[2]);
                    heap.release(block[0], block[1] * Long.BYTES);
                }
            }
            assertThat(heap.allocatedBytes()).isZero();
            assertThat(heap.allocate(LocalGroup.HEAP_BYTES)).isPositive();
        }
    }

    /** A search from the front would pass every small hole, and take the first that is large enough. */
    @Test
    void aBlockTakesTheHoleThatFitsBest() {
        try (LocalGroup group = new LocalGroup(directory, 1)) {
            SharedHeap heap = group.heaps.get(0);
            long large = heap.allocate(4096);
            heap.allocate(1);
            long small = heap.allocate(256);
            heap.allocate(1);
            heap.release(large, 4096);
            heap.release(small, 256);
            assertThat(heap.allocate(256)).isEqualTo(small);
            assertThat(heap.allocate(4096)).isEqualTo(large);
        }
    }

    @Test
    void aFullHeapNamesTheSetting() {
        try (LocalGroup group = new LocalGroup(directory, 1)) {
            assertThatThrownBy(() -> group.heaps.get(0).allocate(Long.MAX_VALUE))
                    .isInstanceOf(OsException.class)
                    .hasMessageContainingAll(Long.toString(LocalGroup.HEAP_BYTES), "shared-heap");
        }
    }

    private static Set<Long> wordsAt(long address, long words) {
        return LongStream.range(0, words)
                .mapToObj(word -> Memory.getLong(address + word * Long.BYTES))
                .collect(Collectors.toSet());
    }
}
