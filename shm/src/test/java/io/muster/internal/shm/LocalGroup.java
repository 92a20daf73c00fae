package io.muster.internal.shm;

import io.muster.internal.os.Place;
import io.muster.internal.shm.board.Board;
import io.muster.internal.shm.heap.SharedHeap;
import io.muster.internal.shm.status.Doorbells;
import io.muster.internal.shm.status.StatusFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The members of one real region, all held by the test's thread. */
final class LocalGroup implements AutoCloseable {
    static final long HEAP_BYTES = 64 << 20;

    final List<StatusFile> statuses = new ArrayList<>();
    final List<Region> regions = new ArrayList<>();
    final List<Doorbells> doorbells = new ArrayList<>();
    final List<SharedHeap> heaps = new ArrayList<>();
    final List<Board> boards = new ArrayList<>();

    LocalGroup(Path directory, int size) {
        this(directory, size, CacheBypass.Mode.NEVER);
    }

    LocalGroup(Path directory, int size, CacheBypass.Mode bypassMode) {
        int[] ranks = IntStream.range(0, size).toArray();
        for (int rank : ranks) {
            statuses.add(enter(directory, rank, size).orElseThrow());
        }
        for (int rank : ranks) {
            Region region =
                    Region.open(statuses.get(rank).regionPath(), ranks, rank, HEAP_BYTES, bypassMode, Place.ANY);
            regions.add(region);
            heaps.add(new SharedHeap(region, statuses.get(rank).record()));
            doorbells.add(new Doorbells(statuses.get(rank), false, false));
            long[] sections =
                    Arrays.stream(ranks).mapToLong(region::firstBoardSection).toArray();
            boards.add(new Board(region, doorbells.get(rank), ranks, sections, rank));
            statuses.get(rank).markLive();
        }
        regions.forEach(Region::unlink);
    }

    static Optional<StatusFile> enter(Path directory, int rank, int size) {
        return StatusFile.tryEnter(directory, "a group/1", rank, size, "rankInfo " + rank, refusal -> refusal);
    }

    @Override
    public void close() {
        regions.forEach(Region::close);
        statuses.forEach(StatusFile::close);
    }
}
