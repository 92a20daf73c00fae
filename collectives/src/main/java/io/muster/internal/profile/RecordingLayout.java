package io.muster.internal.profile;

import org.agrona.BitUtil;

/**
 * The file in which the ranks of one machine record their calls. It outlasts a rank that is killed. Each join of a rank
 * takes one recording from its end. Times are those of {@link System#nanoTime}, which a machine's processes share.
 *
 * <pre>
 * file       header page | recording | recording | ...          each begins on a page
 * recording  fields | names of kinds | totals by kind and size | time waited for each rank | ring of events
 * </pre>
 */
final class RecordingLayout {
    static final int PAGE = 4096;

    /** In pages, after the header. */
    static final int FILE_USED = 0;

    static final int FILE_UNRECORDED_JOINS = 8;
    static final int FILE_REPORTED = 16;

    /** Written last, so the pages of a recording that was never begun are blank. */
    static final int LENGTH = 0;

    static final int RANK = 8;
    static final int RANKS = 16;
    static final int CAPACITY = 24;
    static final int EVENT_COUNT = 32;
    static final int OPENED_AT = 40;
    static final int CLOSED_AT = 48;

    /** The waiting of calls that have not ended, and so are in no total. */
    static final int UNENDED_LATE_NANOS = 56;

    static final int KINDS = 128;
    static final int NAME_BYTES = 128;
    private static final int NAMES = 64;

    /** No bytes, up to 64, up to 16 times that, and so on. The last has no limit. */
    static final int SIZE_CLASSES = 8;

    static final int TOTAL_CALLS = 0;
    static final int TOTAL_BYTES = 8;
    static final int TOTAL_NANOS = 16;
    static final int TOTAL_LATE_NANOS = 24;
    private static final int TOTAL_LENGTH = 32;
    private static final int TOTALS = NAMES + KINDS * NAME_BYTES;
    private static final int WAITS = TOTALS + KINDS * SIZE_CLASSES * TOTAL_LENGTH;

    static final int EVENT_START = 0;
    static final int EVENT_NANOS = 8;
    static final int EVENT_BYTES = 16;
    static final int EVENT_LATE_NANOS = 24;
    static final int EVENT_KIND = 32;
    static final int EVENT_LATE_RANK = 36;
    static final int EVENT_LENGTH = 40;

    /** In place of the length of a call. */
    static final long NOT_ENDED = -1;

    private RecordingLayout() {}

    static int sizeClass(long bytes) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(bytes - 1);
        return bytes == 0 ? 0 : Math.min(SIZE_CLASSES - 1, Math.max(1, (bits + 1) / 4));
    }

    static long largestOf(int sizeClass) {
        return sizeClass == 0 ? 0 : 4L << (4 * sizeClass);
    }

    static int nameOffset(int kind) {
        return NAMES + kind * NAME_BYTES;
    }

    static int totalOffset(int kind, int sizeClass) {
        return TOTALS + (kind * SIZE_CLASSES + sizeClass) * TOTAL_LENGTH;
    }

    static int waitOffset(int rank) {
        return WAITS + rank * Long.BYTES;
    }

    /** The ring has a place more than its capacity, for the event that a kill may leave half written. */
    static int eventOffset(int ranks, int place) {
        return waitOffset(ranks) + place * EVENT_LENGTH;
    }

    static int length(int ranks, int capacity) {
        return BitUtil.align(eventOffset(ranks, capacity + 1), PAGE);
    }
}
