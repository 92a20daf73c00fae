package io.muster.internal.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.internal.os.Memory;
import io.muster.internal.shm.status.CallEntry;
import io.muster.internal.shm.status.Presence;
import io.muster.internal.shm.status.RankRecord;
import io.muster.internal.shm.status.RankReport;
import io.muster.internal.shm.status.StatusFile;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class StatusFileTest {
    @TempDir
    Path directory;

    @Test
    void theLastToLeaveRemovesTheFile() {
        try (LocalGroup group = new LocalGroup(directory, 2)) {
            group.statuses.get(0).close();
            StatusFile.sweep(directory);

            assertThat(directory.toFile().list()).hasSize(1);
            assertThat(group.statuses.get(1).presence(0)).isEqualTo(Presence.CLOSED);
            assertThat(group.statuses.get(1).rankInfo(0)).isEqualTo("rankInfo 0");
            assertThat(LocalGroup.enter(directory, 0, 2))
                    .as("a new group of that name")
                    .isEmpty();
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void theFirstCauseStands() {
        try (LocalGroup group = new LocalGroup(directory, 2)) {
            group.statuses.get(1).fail("first");
            group.statuses.get(0).fail("second");

            assertThat(group.statuses.get(0).cause()).contains("first");
        }
    }

    @Test
    void aRefusedNewcomerTellsThoseStillJoining() {
        try (StatusFile first = LocalGroup.enter(directory, 0, 3).orElseThrow()) {
            assertThatThrownBy(() -> LocalGroup.enter(directory, 0, 3))
                    .hasMessageContaining("two members claim rank 0");

            assertThat(first.cause().orElseThrow()).contains("two members claim rank 0");
        }
    }

    @Test
    void aReportHoldsTheMostRecentCalls() {
        try (LocalGroup group = new LocalGroup(directory, 2)) {
            RankRecord record = group.statuses.get(0).record();
            for (long number = 1; number <= 1000; number++) {
                record.calls().add(7, number, -number, 3, 64, record.nameAlgorithm("ring"));
            }

            assertThat(RankReport.parse(group.statuses.get(1).snapshot(0)).calls())
                    .hasSize(Layout.CALLS - 1)
                    .endsWith(new CallEntry(7, 1000, -1000, 3, 64, "ring"));
        }
    }

    @Test
    void theLayoutFitsItsBudgets() {
        assertThat(Layout.CLOSINGS_OFFSET + (Layout.CLOSINGS + 1) * Memory.CACHE_LINE)
                .isLessThanOrEqualTo(Layout.RECORD_BYTES);
        assertThat(Layout.CELLS_OFFSET + Layout.CELLS * Layout.CELL_BYTES).isLessThanOrEqualTo(Layout.SLOTS_OFFSET);
        assertThat(IntStream.rangeClosed(1, Layout.MOST_RANKS_PER_MACHINE).mapToLong(Layout::reservedBytesPerRank))
                .allMatch(bytes -> bytes <= 2 << 20);
    }
}
