package io.muster.internal.layer;

import io.muster.internal.os.Memory;
import io.muster.internal.os.NativeBlock;
import io.muster.internal.shm.Region;
import java.lang.ref.Reference;
import java.util.Objects;
import org.agrona.BufferUtil;
import org.jspecify.annotations.Nullable;

/** Memory off the heap whose every access is checked against its bounds. It is valid while it is reachable. */
@SuppressWarnings("ReachabilityFenceUsage") // A raw access cannot throw, so its fence needs no finally block.
public class MemoryRange {
    public static final MemoryRange EMPTY = new MemoryRange(MemoryRange.class, 0, 0);

    private final Object owner;
    private final long address;
    private final long bytes;

    private MemoryRange(Object owner, long address, long bytes) {
        this.owner = owner;
        this.address = address;
        this.bytes = bytes;
    }

    /** For a subclass, whose accesses then take one load less than those through a field. */
    protected MemoryRange(MemoryRange same) {
        this(same.owner, same.address, same.bytes);
    }

    public static MemoryRange of(NativeBlock block) {
        return new MemoryRange(block, block.address(), block.bytes());
    }

    /** Part of the shared heaps, which another rank may have named. */
    public static MemoryRange of(Region region, long reference, long bytes) {
        long address = region.addressOf(reference);
        if (bytes <= 0 || region.referenceTo(null, address) < 0 || region.referenceTo(null, address + bytes - 1) < 0) {
            throw new IndexOutOfBoundsException(bytes + " bytes at " + reference + " lie outside the shared heaps.");
        }
        return new MemoryRange(region, address, bytes);
    }

    /** A copy of a location in the terms of {@link Memory}, whose bounds the caller has checked. */
    public static byte[] toArray(@Nullable Object base, long address, int length) {
        byte[] copy = new byte[length];
        Memory.copy(base, address, copy, Memory.arrayStart(byte[].class), length);
        return copy;
    }

    public final long bytes() {
        return bytes;
    }

    /** The address of a part. Whoever uses it must keep this range reachable. */
    public final long addressOf(long offset, long length) {
        return address + Objects.checkFromIndexSize(offset, length, bytes);
    }

    public final long offsetOf(long inside) {
        return inside - address;
    }

    public final MemoryRange slice(long offset, long length) {
        return new MemoryRange(owner, addressOf(offset, length), length);
    }

    public final long getLong(long offset) {
        long value = Memory.getLong(addressOf(offset, Long.BYTES));
        Reference.reachabilityFence(this);
        return value;
    }

    public final void putLong(long offset, long value) {
        Memory.putLong(addressOf(offset, Long.BYTES), value);
        Reference.reachabilityFence(this);
    }

    /** Fills an array. */
    public final void get(long offset, byte[] to) {
        Memory.copy(null, addressOf(offset, to.length), to, BufferUtil.ARRAY_BASE_OFFSET, to.length);
        Reference.reachabilityFence(this);
    }

    /** Copies from a location in the terms of {@link Memory}, whose bounds the caller has checked. */
    public final void put(long offset, @Nullable Object fromBase, long from, long length) {
        Memory.copy(fromBase, from, null, addressOf(offset, length), length);
        Reference.reachabilityFence(this);
    }
}
