package io.muster.internal.shm;

import io.muster.internal.os.Memory;
import org.agrona.BitUtil;

/**
 * Where everything lies in the two files that the ranks of one machine share. Any change needs a new {@link #VERSION}.
 *
 * <pre>
 * status file: keeps its name while a member lives       bulk file: unlinked once all have mapped it
 *
 * header   signature, size                               member 0   board section of the joined communicator
 *          failed word                                              pipe to member 0, pipe to member 1, ...
 *          cause given by a refused newcomer             member 1   ...
 *                                                        heaps      member 0, member 1, ... (sparse)
 * states   a word per rank
 * records  per rank:                                     board section
 *            doorbell, CPU, who awaits it, whom it awaits  gather line   calls finished, bytes read in this call
 *            activity, rankInfo, cause of failure              departures    members that are through with the board
 *            algorithm names                               cells         release flag, digest, ready, directory, data
 *            rings of recent calls and closings            slots         a ring of chunks
 *            ballot, for agreeing after a failure
 *            counters of open shuffles
 * </pre>
 *
 * <p>A line has one writer, apart from the words that change by atomic update on slow paths: the failed word, the
 * sleepers that await a rank, the doorbells and the departures.
 */
public final class Layout {
    public static final int VERSION = 7;
    public static final int MOST_RANKS = 8192;
    public static final int MOST_RANKS_PER_MACHINE = 512;

    /** "MSTR" above the version. */
    public static final long SIGNATURE = 0x4d535452L << Integer.SIZE | VERSION;

    public static final int TEXT_BYTES = 2048;

    public static final int SIGNATURE_OFFSET = 0;
    public static final int SIZE_OFFSET = 8;
    public static final int FAILED_OFFSET = Memory.LINE_PAIR;
    public static final int NEWCOMER_CAUSE_OFFSET = 2 * Memory.LINE_PAIR;
    public static final int STATES_OFFSET = 4096;

    public static final int DOORBELL_OFFSET = 0;
    public static final int CPU_OFFSET = 4;
    public static final int SLEEPER_COUNT_OFFSET = Memory.LINE_PAIR;
    public static final int SLEEPERS_OFFSET = SLEEPER_COUNT_OFFSET + Long.BYTES;
    public static final int AWAITED_OFFSET = 2 * Memory.LINE_PAIR + MOST_RANKS / Byte.SIZE;
    public static final int ACTIVITY_OFFSET = AWAITED_OFFSET + MOST_RANKS / Byte.SIZE;
    public static final int WAIT_TEXT_OFFSET = ACTIVITY_OFFSET + Memory.LINE_PAIR;
    public static final int INFO_OFFSET = WAIT_TEXT_OFFSET + TEXT_BYTES;
    public static final int CAUSE_OFFSET = INFO_OFFSET + TEXT_BYTES;
    public static final int NAMES_OFFSET = CAUSE_OFFSET + TEXT_BYTES;
    public static final int NAMES = 64;
    public static final int NAME_BYTES = 64;
    public static final int CALLS_OFFSET = NAMES_OFFSET + NAMES * NAME_BYTES;
    public static final int CALLS = 256;
    public static final int CLOSINGS_OFFSET = CALLS_OFFSET + (CALLS + 1) * Memory.CACHE_LINE;
    public static final int CLOSINGS = 64;
    public static final int BALLOT_OFFSET = 32 << 10;
    public static final int BALLOT_BYTES = 4 << 10;
    public static final int SHUFFLES_OFFSET = BALLOT_OFFSET + BALLOT_BYTES;
    public static final int SHUFFLES = 8;
    public static final int SHUFFLE_BYTES = 2 << 10;
    public static final int RECORD_BYTES = SHUFFLES_OFFSET + SHUFFLES * SHUFFLE_BYTES;

    public static final int CALLS_DONE_OFFSET = 0;
    public static final int BYTES_READ_OFFSET = 8;
    public static final int DEPARTURES_OFFSET = Memory.LINE_PAIR;
    public static final int CELLS_OFFSET = 2 * Memory.LINE_PAIR;
    public static final int CELLS = 64;
    public static final int CELL_BYTES = Memory.LINE_PAIR;
    public static final int SLOTS_OFFSET = 12 << 10;
    public static final int SLOTS_BYTES = 512 << 10;

    /** In a personal fold, readers need all of every source at once. Its blocks may total half the slots. */
    public static final int LARGEST_PERSONAL_FOLD = SLOTS_BYTES / 2;

    /** In a member's first section, between cells and slots: how far its heap has ever been used. */
    public static final int HEAP_USED_OFFSET = SLOTS_OFFSET - Memory.LINE_PAIR;

    public static final int BOARD_SECTION_BYTES = SLOTS_OFFSET + SLOTS_BYTES;

    /** A block of up to this size is published whole. A longer one is streamed, so that its readers can start early. */
    public static final int EAGER_BYTES = 4 << 10;

    /** What a waiting writer claims ahead at a time. Stores leave a core in order, so more would hold up the next. */
    public static final int IDLE_CLAIM_BYTES = 1024;

    /** The largest record of an op that a board can fold. */
    public static final int LARGEST_RECORD = 1024;

    public static final int CELL_RELEASE_OFFSET = 0;
    public static final int CELL_DIGEST_OFFSET = 8;
    public static final int CELL_READY_OFFSET = 16;
    public static final int CELL_DIRECTORY_OFFSET = 24;

    /** A directory entry is a location, then a length. */
    public static final int ENTRY_BYTES = 16;

    public static final int ENTRIES_PER_CELL = (CELL_BYTES - CELL_DIRECTORY_OFFSET) / ENTRY_BYTES;

    public static final int PIPE_DATA_OFFSET = Memory.LINE_PAIR;
    private static final int PIPE_BYTES_PER_MEMBER = 1 << 20;
    private static final int LARGEST_PIPE = 256 << 10;

    /** The largest page size of the supported kernels. */
    public static final long PAGE_ALIGNMENT = 64 << 10;

    private Layout() {}

    public static long stateOffset(int rank) {
        return STATES_OFFSET + (long) rank * Long.BYTES;
    }

    public static long recordOffset(int size, int rank) {
        return BitUtil.align(stateOffset(size), STATES_OFFSET) + (long) rank * RECORD_BYTES;
    }

    /** A member's pipes share a fixed budget, so that the region grows linearly with the members. */
    public static int pipeCapacity(int members) {
        return Math.min(LARGEST_PIPE, Integer.highestOneBit(PIPE_BYTES_PER_MEMBER / members));
    }

    public static long pipeOffset(int members, int from, int to) {
        return from * memberBytes(members)
                + BOARD_SECTION_BYTES
                + (long) to * (PIPE_DATA_OFFSET + pipeCapacity(members));
    }

    public static long memberBytes(int members) {
        return alignToPage(BOARD_SECTION_BYTES + (long) members * (PIPE_DATA_OFFSET + pipeCapacity(members)));
    }

    public static long alignToPage(long bytes) {
        return BitUtil.align(bytes, PAGE_ALIGNMENT);
    }

    /** What each rank of a machine reserves, besides its shared heap. */
    public static long reservedBytesPerRank(int members) {
        return memberBytes(members) + RECORD_BYTES;
    }
}
