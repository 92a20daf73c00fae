package io.muster.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import io.muster.internal.layer.MemoryRange;
import io.muster.internal.os.NativeBlock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IncomingChunkTest {
    private static final int BYTES = 1024;
    private static final int PARTITIONS = 10;

    @Test
    void aRecordMayFillItsChunk() {
        long header = chunkBeginningWith(RecordHeader.of(9, BYTES - 8)).headerAt(0);

        assertThat(RecordHeader.partition(header)).isEqualTo(9);
        assertThat(RecordHeader.stride(RecordHeader.length(header))).isEqualTo(BYTES);
    }

    @ParameterizedTest
    @CsvSource({"0, 1017", "10, 0", "16777215, 1099511627775"})
    void aCorruptHeaderIsRefused(int partition, long length) {
        assertThatIllegalStateException()
                .isThrownBy(() ->
                        chunkBeginningWith(RecordHeader.of(partition, length)).headerAt(0))
                .withMessageContainingAll("rank 3 is corrupt", length + " bytes for partition " + partition);
    }

    @Test
    void aHeaderOutsideTheChunkIsNotRead() {
        assertThatIndexOutOfBoundsException()
                .isThrownBy(() -> chunkBeginningWith(0).headerAt(BYTES - 4));
    }

    private static IncomingChunk chunkBeginningWith(long header) {
        Notice notice = new Notice(Notice.Kind.CHUNK, 0, Notice.PACKED, 0, BYTES, 1, 0);
        IncomingChunk chunk = new IncomingChunk(3, notice, PARTITIONS);
        chunk.memory = MemoryRange.of(new NativeBlock(BYTES));
        chunk.memory.putLong(0, header);
        return chunk;
    }
}
