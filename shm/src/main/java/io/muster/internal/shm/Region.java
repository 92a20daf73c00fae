package io.muster.internal.shm;

import io.muster.internal.os.Mapping;
import io.muster.internal.os.Memory;
import io.muster.internal.os.NonTemporalCopy;
import io.muster.internal.os.Place;
import io.muster.internal.os.SharedFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bulk memory of a group on this machine. Members are the ranks that map it, numbered in rank order. */
public final class Region implements AutoCloseable {
    private final SharedFile file;
    private final Mapping mapping;
    private final int[] ranks;
    private final int member;
    private final long heapsOffset;
    private final long heapBytes;
    private final CacheBypass.Mode bypassMode;
    private boolean allHaveMapped;
    private @Nullable NonTemporalCopy nonTemporalCopy;

    private Region(SharedFile file, int[] ranks, int rank, long heapBytes, CacheBypass.Mode bypassMode, int numaNode) {
        this.bypassMode = bypassMode;
        this.file = file;
        this.ranks = ranks.clone();
        this.heapBytes = heapBytes;
        member = memberOf(rank);
        long memberBytes = Layout.memberBytes(ranks.length);
        heapsOffset = ranks.length * memberBytes;
        file.resize(heapsOffset + ranks.length * heapBytes);
        mapping = file.map(heapsOffset + ranks.length * heapBytes);
        try {
            // A page's node is fixed when it is reserved, and not when it is first touched.
            if (numaNode != Place.ANY) {
                mapping.preferNumaNode(new Mapping.Range(member * memberBytes, memberBytes), numaNode);
                mapping.preferNumaNode(new Mapping.Range(ownHeap(), heapBytes), numaNode);
            }
            file.reserve(member * memberBytes, memberBytes);
        } catch (RuntimeException e) {
            mapping.closeKeeping(List.of());
            throw e;
        }
    }

    /**
     * Maps the region and reserves this rank's part. Others' parts may be touched once they have done the same.
     *
     * @param numaNode for this rank's part and heap; with {@link Place#ANY}, that of the thread which reserves a page
     */
    public static Region open(
            Path path, int[] ranks, int rank, long heapBytes, CacheBypass.Mode bypassMode, int numaNode) {
        SharedFile file = SharedFile.create(path);
        try {
            return new Region(file, ranks, rank, Layout.alignToPage(heapBytes), bypassMode, numaNode);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Once all have mapped it, removes the file's name, so that the memory goes with its last user. */
    public synchronized void unlink() {
        allHaveMapped = true;
        file.unlink();
    }

    /** A reference is an offset in this file. */
    public SharedFile file() {
        return file;
    }

    public int members() {
        return ranks.length;
    }

    /** How other members name these bytes, or -1 if they are not in the shared heap. */
    public long referenceTo(@Nullable Object base, long address) {
        long reference = address - mapping.address();
        return base == null && reference >= heapsOffset && reference < mapping.bytes() ? reference : -1;
    }

    public long addressOf(long reference) {
        return mapping.address() + reference;
    }

    /** The reference to a rank's section of the joined communicator's board. */
    public long firstBoardSection(int rank) {
        return memberOf(rank) * Layout.memberBytes(ranks.length);
    }

    /** The reference to this rank's part of the shared heap. */
    public long ownHeap() {
        return heapsOffset + member * heapBytes;
    }

    public long heapBytes() {
        return heapBytes;
    }

    public long addressOfPipeTo(int rank) {
        return addressOf(Layout.pipeOffset(ranks.length, member, memberOf(rank)));
    }

    public long addressOfPipeFrom(int rank) {
        return addressOf(Layout.pipeOffset(ranks.length, memberOf(rank), member));
    }

    /** For the writer of a ring of this size. */
    public CacheBypass newCacheBypass(int ringBytes) {
        return new CacheBypass(this, bypassMode, ringBytes);
    }

    /** One serves all rings, whose writers hold the join's gate. It is made late, so that short jobs start sooner. */
    NonTemporalCopy nonTemporalCopy() {
        if (nonTemporalCopy == null) {
            nonTemporalCopy = new NonTemporalCopy();
        }
        return nonTemporalCopy;
    }

    /** Tells that this rank's heap is used up to a reference. It must come before any use of those bytes. */
    public void useHeapUpTo(long reference) {
        long used = heapUsedOf(member);
        // Pairs with the acquire in close, by way of whatever tells a peer of those bytes.
        Memory.putLongRelease(used, Math.max(Memory.getLong(used), reference - ownHeap()));
    }

    /**
     * Gives back the addresses of all that no member has used, which is nearly all. Spans and buffers may outlive the
     * close, so the rest stays valid. No other thread may be in a call, where it could learn of more.
     */
    @Override
    public synchronized void close() {
        file.close();
        List<Mapping.Range> kept = new ArrayList<>(List.of(new Mapping.Range(0, heapsOffset)));
        for (int other = 0; other < ranks.length; other++) {
            long used = allHaveMapped || other == member ? Memory.getLongAcquire(heapUsedOf(other)) : 0;
            if (used > 0) {
                kept.add(new Mapping.Range(heapsOffset + other * heapBytes, Layout.alignToPage(used)));
            }
        }
        mapping.closeKeeping(kept);
    }

    private long heapUsedOf(int other) {
        return addressOf(other * Layout.memberBytes(ranks.length) + Layout.HEAP_USED_OFFSET);
    }

    private int memberOf(int rank) {
        return Arrays.binarySearch(ranks, rank);
    }
}
