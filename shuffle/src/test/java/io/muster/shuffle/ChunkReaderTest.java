package io.muster.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChunkReaderTest {
    private static final int CHUNK_BYTES = 1024;

    private final List<Long> lengths = new ArrayList<>();
    private final RecordBuffer pool = RecordBuffer.allocate(2 * CHUNK_BYTES);

    @AfterEach
    void closePool() {
        pool.close();
    }

    @Test
    void aRecordMayFillItsChunk() {
        try (ChunkReader reader = newReader()) {
            deliver(reader, CHUNK_BYTES, 0, 1004);
        }
        assertThat(lengths).containsExactly(1004L);
    }

    @ParameterizedTest
    @CsvSource({
        "-1, 0, 0, its size is -1",
        "15, 0, 0, its size is 15",
        "1025, 0, 0, its size is 1025",
        "4294967320, 0, 4, its size is 4294967320",
        "18, 0, 0, length is 0",
        "24, 0, 5, length is 5",
        "24, 0, -4, length is -4",
        "24, 0, 2147483647, length is 2147483647",
        "24, -1, 0, length is -1",
        "24, 7, 0, length is 7"
    })
    void aCorruptChunkIsRefused(long used, long wholeLength, int firstLength, String message) {
        try (ChunkReader reader = newReader()) {
            assertRefused(reader, used, wholeLength, firstLength, message);
        }
    }

    @ParameterizedTest
    @CsvSource({"1500, part is 1008", "3000, length is 3000", "0, length is 0"})
    void aPartThatDoesNotFitItsLongRecordIsRefused(long wholeLength, String message) {
        try (ChunkReader reader = newReader()) {
            deliver(reader, CHUNK_BYTES, 1500, 0);
            assertRefused(reader, CHUNK_BYTES, wholeLength, 0, message);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {-CHUNK_BYTES, 2 * CHUNK_BYTES, 1L << 32})
    void aChunkOutsideThePoolIsRefused(long chunk) {
        try (ChunkReader reader = newReader()) {
            assertThatIndexOutOfBoundsException().isThrownBy(() -> reader.deliver(0, pool, chunk));
        }
    }

    @Test
    void memoryThatWasGivenBackIsNotRead() {
        pool.span().close();
        assertThatIllegalStateException().isThrownBy(() -> pool.getLong(0)).withMessageContaining("memory is gone");
    }

    private ChunkReader newReader() {
        return new ChunkReader(1, CHUNK_BYTES, 0, (source, record) -> lengths.add(record.readRemaining()));
    }

    private void assertRefused(ChunkReader reader, long used, long wholeLength, int firstLength, String message) {
        assertThatIllegalStateException()
                .isThrownBy(() -> deliver(reader, used, wholeLength, firstLength))
                .withMessageContainingAll("rank 0 is corrupt", message);
        assertThat(lengths).isEmpty();
    }

    private void deliver(ChunkReader reader, long used, long wholeLength, int firstLength) {
        pool.putLong(ShuffleProtocol.USED, used);
        pool.putLong(ShuffleProtocol.LONG_RECORD, wholeLength);
        pool.putInt(ShuffleProtocol.HEADER_BYTES, firstLength);
        reader.deliver(0, pool, 0);
    }
}
