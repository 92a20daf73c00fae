package io.muster.internal.call;

import io.muster.internal.health.RankGroup;
import io.muster.internal.os.OsException;
import io.muster.internal.shm.Layout;
import io.muster.internal.shm.Region;
import io.muster.internal.shm.board.Board;
import io.muster.internal.shm.heap.SharedHeap;
import io.muster.internal.shm.status.Doorbells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;

/** The board sections that one rank holds for derived communicators. They come from its shared heap. */
public final class BoardSections {
    private static final int MOST_DERIVED = 16;

    /** In place of a section: this rank has none to give. */
    private static final long NONE = -1;

    private final Region region;
    private final SharedHeap heap;
    private final Doorbells doorbells;
    private final List<Board> retired = new ArrayList<>();
    private int held;

    public BoardSections(Region region, SharedHeap heap, Doorbells doorbells) {
        this.doorbells = doorbells;
        this.heap = heap;
        this.region = region;
    }

    /** The reference to a new section, or {@link #NONE}. */
    synchronized long allocate() {
        collect();
        if (held == MOST_DERIVED) {
            return NONE;
        }
        try {
            long address = heap.allocate(Layout.BOARD_SECTION_BYTES);
            held++;
            return region.referenceTo(null, address);
        } catch (OsException full) {
            return NONE;
        }
    }

    /** The board of the joined communicator, whose sections are a fixed part of the region. */
    Board openFirst(RankGroup group) {
        return open(group, region::firstBoardSection);
    }

    /** The board of a derived communicator, if each of its ranks has given a section. */
    Optional<Board> open(RankGroup group, long[] sections) {
        if (Arrays.stream(sections).noneMatch(section -> section == NONE)) {
            return Optional.of(open(group, worldRank -> sections[group.rankOf(worldRank)]));
        }
        if (sections[group.rank()] != NONE) {
            release(region.addressOf(sections[group.rank()]));
        }
        return Optional.empty();
    }

    private Board open(RankGroup group, IntToLongFunction sectionOfWorldRank) {
        int[] members = group.topology().members(group.topology().nodeOf(group.rank()));
        int[] worldRanks = Arrays.stream(members).map(group::worldRankOf).toArray();
        long[] sections =
                Arrays.stream(worldRanks).mapToLong(sectionOfWorldRank).toArray();
        return new Board(region, doorbells, worldRanks, sections, Arrays.binarySearch(members, group.rank()));
    }

    /** Releases a section that no other rank uses. */
    private synchronized void release(long address) {
        heap.release(address, Layout.BOARD_SECTION_BYTES);
        held--;
    }

    /** Leaves a board. Its section goes once the other members, who may still be reading it, have left too. */
    synchronized void retire(Board board) {
        board.depart();
        retired.add(board);
        collect();
    }

    public synchronized void collect() {
        for (int index = retired.size() - 1; index >= 0; index--) {
            if (retired.get(index).isDeserted()) {
                release(retired.remove(index).ownSection());
            }
        }
    }
}
