package io.muster.internal.shm;

import io.muster.internal.os.Mapping;
import io.muster.internal.os.SharedFile;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The bulk memory of a group on this machine. Members are the ranks that map it, numbered in rank order. */
public final class Region implements AutoCloseable {
    private final SharedFile file;
    private final Mapping mapping;
    private final int[] ranks;
    private final int member;
    private final long heapsStart;
    private final SharedHeap heap;

    private Region(SharedFile file, int[] ranks, StatusFile status, long heapBytes) {
        this.file = file;
        this.ranks = ranks.clone();
        member = memberOf(status.rank());
        long memberBytes = Layout.memberBytes(ranks.length);
        long heapsOffset = ranks.length * memberBytes;
        file.resize(heapsOffset + ranks.length * heapBytes);
        file.reserve(member * memberBytes, memberBytes);
        mapping = file.map(heapsOffset + ranks.length * heapBytes);
        heapsStart = mapping.address() + heapsOffset;
        long fixedBytes = Layout.reservedBytesPerRank(ranks.length);
        LongConsumer publish = allocated -> status.record().bytesHeld(fixedBytes + allocated);
        heap = new SharedHeap(file, mapping, heapsOffset + member * heapBytes, heapBytes, publish);
    }

    /** Maps the region and reserves this rank's part. Others' parts may be touched once they have done the same. */
    public static Region open(StatusFile status, int[] ranks, long heapBytes) {
        SharedFile file = SharedFile.create(status.files().bulk());
        try {
            return new Region(file, ranks, status, Layout.alignToPage(heapBytes));
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    /** Removes the file's name, so that the memory goes with its last user, however that ends. */
    public void unlink() {
        file.unlink();
    }

    public SharedHeap heap() {
        return heap;
    }

    /** What this rank has reserved, its shared heap included. */
    public long reservedBytes() {
        return Layout.reservedBytesPerRank(ranks.length) + heap.allocatedBytes();
    }

    /** How other members name these bytes, or -1 if they are not in the shared heap. */
    public long referenceTo(@Nullable Object base, long address) {
        boolean shared = base == null && address >= heapsStart && address < mapping.address() + mapping.bytes();
        return shared ? address - mapping.address() : -1;
    }

    public long addressOf(long reference) {
        return mapping.address() + reference;
    }

    /** The reference to a rank's section of the joined communicator's board. */
    public long firstBoardSection(int rank) {
        return memberOf(rank) * Layout.memberBytes(ranks.length);
    }

    public Pipe.Writer pipeTo(int rank, Doorbells doorbells) {
        return new Pipe.Writer(pipe(member, memberOf(rank)), doorbells, rank);
    }

    public Pipe.Reader pipeFrom(int rank, Doorbells doorbells) {
        return new Pipe.Reader(pipe(memberOf(rank), member), doorbells, rank);
    }

    @Override
    public void close() {
        heap.keepPages();
        file.close();
        mapping.close();
    }

    private Pipe pipe(int from, int to) {
        return new Pipe(addressOf(Layout.pipeOffset(ranks.length, from, to)), Layout.pipeCapacity(ranks.length));
    }

    private int memberOf(int rank) {
        return Arrays.binarySearch(ranks, rank);
    }
}
