package io.muster.internal.engine;

import io.muster.internal.os.OsException;
import io.muster.internal.shm.Layout;
import io.muster.internal.shm.Region;
import io.muster.internal.shm.board.Board;
import io.muster.internal.shm.heap.SharedHeap;
import java.util.ArrayList;
import java.util.List;

/** The board sections that one rank holds for derived communicators. They come from its shared heap. */
final class BoardSections {
    static final int MOST_DERIVED = 16;

    /** In place of a section: this rank has none to give. */
    static final long NONE = -1;

    private final Region region;
    private final SharedHeap heap;
    private final List<Board> retired = new ArrayList<>();
    private int held;

    BoardSections(Region region, SharedHeap heap) {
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

    /** Releases a section that no other rank uses. */
    synchronized void release(long address) {
        heap.release(address, Layout.BOARD_SECTION_BYTES);
        held--;
    }

    /** Leaves a board. Its section goes once the other members, who may still be reading it, have left too. */
    synchronized void retire(Board board) {
        board.depart();
        retired.add(board);
        collect();
    }

    synchronized void collect() {
        for (int index = retired.size() - 1; index >= 0; index--) {
            if (retired.get(index).isDeserted()) {
                release(retired.remove(index).ownSection());
            }
        }
    }
}
