package io.muster.internal.shm;

import io.muster.internal.os.Mapping;
import io.muster.internal.os.NonTemporalCopy;
import io.muster.internal.os.SharedFile;
import java.nio.file.Path;
import java.util.Arrays;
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
    private @Nullable NonTemporalCopy nonTemporalCopy;

    private Region(SharedFile file, int[] ranks, int rank, long heapBytes, CacheBypass.Mode bypassMode) {
        this.bypassMode = bypassMode;
        this.file = file;
        this.ranks = ranks.clone();
        this.heapBytes = heapBytes;
        member = memberOf(rank);
        long memberBytes = Layout.memberBytes(ranks.length);
        heapsOffset = ranks.length * memberBytes;
        file.resize(heapsOffset + ranks.length * heapBytes);
        file.reserve(member * memberBytes, memberBytes);
        mapping = file.map(heapsOffset + ranks.length * heapBytes);
    }

    /** Maps the region and reserves this rank's part. Others' parts may be touched once they have done the same. */
    public static Region open(Path path, int[] ranks, int rank, long heapBytes, CacheBypass.Mode bypassMode) {
        SharedFile file = SharedFile.create(path);
        try {
            return new Region(file, ranks, rank, Layout.alignToPage(heapBytes), bypassMode);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Removes the file's name, so that the memory goes with its last user, however that ends. */
    public void unlink() {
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

    @Override
    public void close() {
        file.close();
        mapping.close();
    }

    private int memberOf(int rank) {
        return Arrays.binarySearch(ranks, rank);
    }
}
