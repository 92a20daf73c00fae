package io.muster.internal.engine;

import io.muster.internal.os.OsException;
import io.muster.internal.shm.Board;
import io.muster.internal.shm.Layout;
import io.muster.internal.shm.Region;
import java.util.ArrayList;
import java.util.List;

/** The board sections that one rank holds for derived communicators. They come from its shared heap. */
final class Boards {
    static final int MOST_DERIVED = 16;

    /** In place of a section: this rank has none to give. */
    static final long NONE = -1;

    private final Region region;
    private final List<Board> retired = new ArrayList<>();
    private int held;

    Boards(Region region) {
        this.region = region;
    }

    /** The reference to a new section, or {@link #NONE}. */
    synchronized long allocate() {
        collect();
        if (held == MOST_DERIVED) {
            return NONE;
        }
        try {
            long address = region.heap().allocate(Layout.BOARD_SECTION_BYTES);
            held++;
            return region.referenceTo(null, address);
        } catch (OsException full) {
            return NONE;
        }
    }

    /** Releases a section that no other rank uses. */
    synchronized void release(long address) {
        region.heap().release(address, Layout.BOARD_SECTION_BYTES);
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
