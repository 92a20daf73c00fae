package io.muster.internal.shm.status;

import io.muster.internal.os.Mapping;
import io.muster.internal.os.Memory;
import io.muster.internal.os.OsException;
import io.muster.internal.os.SharedFile;
import io.muster.internal.shm.Layout;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** One rank's membership of a group on this machine: who is there, who lives, and why the group failed. */
public final class StatusFile implements AutoCloseable {
    private static final Presence[] PRESENCES = Presence.values();
    private static final long NEWCOMER = -1;
    private static final long HAS_BEEN_LIVE = 1L << Integer.SIZE;
    private static final long DOOR_RETRY_NANOS = 200_000;
    private static final long LEAVING_NANOS = 2_000_000_000;

    private final GroupFiles files;
    private final SharedFile file;
    private final Mapping mapping;
    private final long address;
    private final int rank;
    private final int size;
    private final RankRecord record;
    private boolean left;

    private StatusFile(GroupFiles files, SharedFile file, int rank, int size, String rankInfo) {
        this.files = files;
        this.file = file;
        this.rank = rank;
        this.size = size;
        file.reserve(Layout.recordOffset(size, rank), Layout.RECORD_BYTES);
        mapping = file.map(Layout.recordOffset(size, size));
        address = mapping.address();
        record = new RankRecord(recordOf(rank));
        // It changes nothing. The first such access allocates as it is linked, and fail must work with a full heap.
        Memory.compareAndSetLong(address + Layout.FAILED_OFFSET, 0, 0);
        file.tryLock(GroupFiles.lockOf(rank));
        Texts.put(recordOf(rank) + Layout.INFO_OFFSET, Layout.TEXT_BYTES, rankInfo);
        announce(Presence.JOINING);
    }

    /**
     * Enters a group's status file, making it if need be. The caller tries again after an empty answer, which means
     * that someone is in the door or that an earlier group of this name has not yet left.
     *
     * @param rankInfo what the others should know of this rank
     * @param causeOf turns a refusal into the cause that ranks still joining find in {@link #cause}
     * @throws OsException if the file cannot be used, or its members cannot have this rank
     */
    public static Optional<StatusFile> tryEnter(
            Path directory, String group, int rank, int size, String rankInfo, UnaryOperator<String> causeOf) {
        GroupFiles files = GroupFiles.of(directory, group);
        SharedFile file = SharedFile.create(files.status());
        boolean inDoor = false;
        StatusFile entered = null;
        try {
            inDoor = GroupFiles.tryDoor(file) && file.isLinked();
            if (inDoor && admits(files, file, rank, size, causeOf)) {
                entered = new StatusFile(files, file, rank, size, rankInfo);
            }
            return Optional.ofNullable(entered);
        } finally {
            if (entered != null) {
                GroupFiles.releaseDoor(file);
            } else {
                if (inDoor) {
                    files.removeIfDeserted(file);
                }
                file.close();
            }
        }
    }

    /** Removes this user's files of groups that have no living member. */
    public static void sweep(Path directory) {
        GroupFiles.in(directory).forEach(GroupFiles::sweep);
    }

    private static boolean admits(
            GroupFiles files, SharedFile file, int rank, int size, UnaryOperator<String> causeOf) {
        if (!GroupFiles.hasOtherMembers(file)) {
            // What dead members left is never used: it is removed, and the next try makes a new file.
            boolean blank = file.size() == 0;
            if (blank) {
                format(files, file, size);
            }
            return blank;
        }
        if (file.size() < Layout.STATES_OFFSET) {
            throw new OsException(file.path() + " is in use, but not by Muster. Choose another group name.");
        }
        try (Mapping existing = file.map(file.size())) {
            return admitsNewcomer(file, existing, rank, size, causeOf);
        }
    }

    private static void format(GroupFiles files, SharedFile file, int size) {
        files.removeOthers();
        file.resize(Layout.recordOffset(size, size));
        file.reserve(0, Layout.recordOffset(size, 0));
        try (Mapping header = file.map(Layout.STATES_OFFSET)) {
            Memory.putLong(header.address() + Layout.SIZE_OFFSET, size);
            Memory.putLongRelease(header.address() + Layout.SIGNATURE_OFFSET, Layout.SIGNATURE);
        }
    }

    private static boolean admitsNewcomer(
            SharedFile file, Mapping existing, int rank, int size, UnaryOperator<String> causeOf) {
        long header = existing.address();
        int theirSize = checkedSize(file, existing);
        boolean forming = IntStream.range(0, theirSize).noneMatch(member -> {
            Presence state = stateAt(header, member);
            return state == Presence.LIVE || state == Presence.CLOSED;
        });
        boolean claimed = file.isLocked(GroupFiles.lockOf(rank), 1);
        boolean failed = Memory.getLongAcquire(header + Layout.FAILED_OFFSET) != 0;
        if (failed || (!claimed && !forming)) {
            return false;
        }
        if (!claimed && theirSize == size) {
            return stateAt(header, rank) == Presence.ABSENT;
        }
        String refusal = claimed
                ? "two members claim rank " + rank + ". Give each its own rank, and each group its own name."
                : "rank " + rank + " joins with size " + size + ", but those before it with size " + theirSize
                        + ". Give all members the same size.";
        if (forming) {
            Texts.put(header + Layout.NEWCOMER_CAUSE_OFFSET, Layout.TEXT_BYTES, causeOf.apply(refusal));
            Memory.compareAndSetLong(header + Layout.FAILED_OFFSET, 0, NEWCOMER);
        }
        throw new OsException(refusal);
    }

    /** The size of the group in a file that has members. Throws unless the file has this layout. */
    static int checkedSize(SharedFile file, Mapping existing) {
        long header = existing.address();
        long signature = Memory.getLongAcquire(header + Layout.SIGNATURE_OFFSET);
        long size = Memory.getLong(header + Layout.SIZE_OFFSET);
        if (signature != Layout.SIGNATURE
                || size < 1
                || size > Layout.MOST_RANKS
                || existing.bytes() != Layout.recordOffset((int) size, (int) size)) {
            throw new OsException(file.path() + " is in use with region version " + (int) signature
                    + ", and this Muster has version " + Layout.VERSION + ". Run the same Muster everywhere.");
        }
        return (int) size;
    }

    static Presence stateAt(long header, int member) {
        // Pairs with the release in announce.
        return PRESENCES[(int) Memory.getLongAcquire(header + Layout.stateOffset(member))];
    }

    public int rank() {
        return rank;
    }

    public Path path() {
        return files.status();
    }

    public int size() {
        return size;
    }

    public RankRecord record() {
        return record;
    }

    /** Tells that this rank has mapped the region and reserved its part. */
    public void markLive() {
        announce(Presence.LIVE);
    }

    /** Whether a rank came as far as {@link #markLive}, whatever has become of it since. */
    public boolean hasBeenLive(int member) {
        return (Memory.getLongAcquire(address + Layout.stateOffset(member)) & HAS_BEEN_LIVE) != 0;
    }

    private void announce(Presence state) {
        long live = state == Presence.LIVE || hasBeenLive(rank) ? HAS_BEEN_LIVE : 0;
        Memory.putLongRelease(address + Layout.stateOffset(rank), live | state.ordinal());
    }

    /** What a rank last announced, without asking the kernel whether it lives. Ranks elsewhere stay absent. */
    public Presence state(int member) {
        return stateAt(address, member);
    }

    /** As {@link #state}, but tells the dead apart, for the price of a system call. */
    public Presence presence(int member) {
        return member == rank ? state(member) : presenceAt(file, address, member);
    }

    static Presence presenceAt(SharedFile file, long header, int member) {
        Presence state = stateAt(header, member);
        if (state == Presence.ABSENT || file.isLocked(GroupFiles.lockOf(member), 1)) {
            return state;
        }
        // A rank that closes announces so before it unlocks.
        return stateAt(header, member) == Presence.CLOSED ? Presence.CLOSED : Presence.DEAD;
    }

    public String rankInfo(int member) {
        return Texts.get(null, recordOf(member) + Layout.INFO_OFFSET, Layout.TEXT_BYTES);
    }

    /** The record of a rank on this machine, for {@link RankReport#parse}. */
    public byte[] snapshot(int member) {
        return RankReport.snapshot(recordOf(member));
    }

    /**
     * Whom a wait for a member on this machine is really for: the member, if it is outside Muster or has yet to begin
     * this collective; the late rank that it waits for itself; or else -1. It is a hint, and so needs no ordering.
     */
    public int lateRankBehind(int member, long context, long call) {
        long theirs = recordOf(member);
        if (Memory.getLong(theirs + RankRecord.INSIDE) == 0) {
            return member;
        }
        int late = (int) Memory.getLong(theirs + RankRecord.LATE_RANK) - 1;
        return late < 0 && CallRing.isBehind(theirs + Layout.CALLS_OFFSET, Layout.CALLS, context, call) ? member : late;
    }

    public boolean hasFailed() {
        return hasFailed(failedWord());
    }

    /** An address that is valid while this file is reachable. */
    public long failedWord() {
        return address + Layout.FAILED_OFFSET;
    }

    /** One load, for the entry and exit of every call. */
    public static boolean hasFailed(long failedWord) {
        return Memory.getLongAcquire(failedWord) != 0;
    }

    /** Fails the group, unless it has failed already: the first cause stands. */
    public void fail(String cause) {
        fail(cause.getBytes(StandardCharsets.UTF_8));
    }

    /** The same with a cause in UTF-8, for which nothing is allocated. */
    public synchronized void fail(byte[] cause) {
        if (!left && !hasFailed()) {
            Texts.put(recordOf(rank) + Layout.CAUSE_OFFSET, Layout.TEXT_BYTES, cause);
            // Pairs with the acquire in cause.
            Memory.compareAndSetLong(address + Layout.FAILED_OFFSET, 0, rank + 1L);
        }
    }

    public synchronized Optional<String> cause() {
        return causeAt(address, size);
    }

    static Optional<String> causeAt(long header, int size) {
        long reporter = Memory.getLongAcquire(header + Layout.FAILED_OFFSET);
        if (reporter == 0) {
            return Optional.empty();
        }
        long field = reporter == NEWCOMER
                ? header + Layout.NEWCOMER_CAUSE_OFFSET
                : header + Layout.recordOffset(size, (int) reporter - 1) + Layout.CAUSE_OFFSET;
        return Optional.of(Texts.get(null, field, Layout.TEXT_BYTES));
    }

    @Override
    public void close() {
        leave();
    }

    /** Leaves the group; true if no other member is left on this machine. The last to leave removes its files. */
    public synchronized boolean leave() {
        if (left) {
            return false;
        }
        left = true;
        announce(Presence.CLOSED);
        file.unlock(GroupFiles.lockOf(rank));
        // Whoever is stopped in the door must not hold this rank up for ever; a later sweep then tidies up.
        long start = System.nanoTime();
        while (!GroupFiles.hasOtherMembers(file) && System.nanoTime() - start < LEAVING_NANOS) {
            if (GroupFiles.tryDoor(file)) {
                files.removeIfDeserted(file);
                break;
            }
            LockSupport.parkNanos(DOOR_RETRY_NANOS);
        }
        boolean last = !GroupFiles.hasOtherMembers(file);
        file.close();
        mapping.close();
        return last;
    }

    /** Where the members record their calls, if they do. */
    public Path recordingsPath() {
        return files.recordings();
    }

    /** Where the members make their region. */
    public Path regionPath() {
        return files.bulk();
    }

    long address() {
        return address;
    }

    long recordOf(int member) {
        return address + Layout.recordOffset(size, member);
    }
}
