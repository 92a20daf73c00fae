package io.muster.shuffle;

import io.muster.internal.layer.MemoryRange;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesIn;
import net.openhft.chronicle.bytes.BytesOut;
import net.openhft.chronicle.bytes.PointerBytesStore;
import net.openhft.chronicle.bytes.VanillaBytes;
import net.openhft.chronicle.bytes.internal.NoBytesStore;
import net.openhft.chronicle.bytes.render.DecimalAppender;
import net.openhft.chronicle.core.UnsafeMemory;
import org.agrona.BufferUtil;

/**
 * Chronicle Bytes over one record at a time. Its store is exactly that record, so no position or limit that a program
 * sets can reach another. The commonest accesses cost one comparison, where Chronicle's own go through its store.
 */
final class RecordBytes extends VanillaBytes<Void> {
    /** Before it formats a number, Chronicle asks for more room than the longest takes. */
    private static final int ROOM_FOR_ANY_NUMBER = 512;

    private final PointerBytesStore store;

    /** Keeps the memory at {@link #address} valid. */
    private MemoryRange memory = MemoryRange.EMPTY;

    private long address;

    /** {@link ChronicleSetup} must come first. */
    RecordBytes() {
        this(new PointerBytesStore());
    }

    private RecordBytes(PointerBytesStore store) {
        super(store, 0, 0);
        this.store = store;
        // It passes from thread to thread, and owns nothing that could leak.
        singleThreadedCheckDisabled(true);
        unmonitor();
    }

    BytesOut<?> forWriting(MemoryRange range, long offset, long mostBytes) {
        point(range, offset, mostBytes, 0);
        return this;
    }

    BytesIn<?> forReading(MemoryRange range, long offset, long length) {
        point(range, offset, length, length);
        return this;
    }

    /** Invalidates it, and tells how far it had been written. */
    long finishWriting() {
        long length = writePosition();
        invalidate();
        return length;
    }

    /** A program that kept it finds it empty and full. */
    void invalidate() {
        aim(NoBytesStore.NO_PAGE, 0, 0);
    }

    @Override
    public long readLong() {
        long at = readPosition;
        if (!canRead(at, Long.BYTES)) {
            return super.readLong();
        }
        readPosition = at + Long.BYTES;
        return UnsafeMemory.unsafeGetLong(address + at);
    }

    @Override
    public int readInt() {
        long at = readPosition;
        if (!canRead(at, Integer.BYTES)) {
            return super.readInt();
        }
        readPosition = at + Integer.BYTES;
        return UnsafeMemory.unsafeGetInt(address + at);
    }

    @Override
    public double readDouble() {
        return Double.longBitsToDouble(readLong());
    }

    @Override
    public float readFloat() {
        return Float.intBitsToFloat(readInt());
    }

    @Override
    public int read(byte[] bytes) {
        long at = readPosition;
        if (bytes.length == 0 || !canRead(at, bytes.length)) {
            return super.read(bytes);
        }
        memory.get(memory.offsetOf(address + at), bytes);
        readPosition = at + bytes.length;
        return bytes.length;
    }

    @Override
    public Bytes<Void> write(byte[] bytes) {
        long at = writePosition();
        if (bytes.length == 0 || !canWrite(at, bytes.length)) {
            return super.write(bytes);
        }
        memory.put(memory.offsetOf(address + at), bytes, BufferUtil.ARRAY_BASE_OFFSET, bytes.length);
        uncheckedWritePosition(at + bytes.length);
        return this;
    }

    @Override
    public Bytes<Void> writeLong(long value) {
        long at = writePosition();
        if (!canWrite(at, Long.BYTES)) {
            return super.writeLong(value);
        }
        UnsafeMemory.unsafePutLong(address + at, value);
        uncheckedWritePosition(at + Long.BYTES);
        return this;
    }

    @Override
    public Bytes<Void> writeInt(int value) {
        long at = writePosition();
        if (!canWrite(at, Integer.BYTES)) {
            return super.writeInt(value);
        }
        UnsafeMemory.unsafePutInt(address + at, value);
        uncheckedWritePosition(at + Integer.BYTES);
        return this;
    }

    @Override
    public Bytes<Void> writeDouble(double value) {
        return writeLong(Double.doubleToRawLongBits(value));
    }

    @Override
    public Bytes<Void> writeFloat(float value) {
        return writeInt(Float.floatToRawIntBits(value));
    }

    @Override
    public Bytes<Void> append(int value) {
        return append((long) value);
    }

    @Override
    public Bytes<Void> append(long value) {
        return writeRemaining() >= ROOM_FOR_ANY_NUMBER ? super.append(value) : append8bit(Long.toString(value));
    }

    @Override
    @SuppressWarnings("deprecation") // The setting still decides how a whole number is written.
    public void append(boolean negative, long mantissa, int exponent) {
        if (writeRemaining() >= ROOM_FOR_ANY_NUMBER) {
            super.append(negative, mantissa, exponent);
        } else {
            Bytes<?> text = Bytes.allocateElasticOnHeap();
            text.fpAppend0(fpAppend0());
            ((DecimalAppender) text).append(negative, mantissa, exponent);
            write(text);
        }
    }

    private boolean canRead(long at, int bytes) {
        return at <= writePosition() - bytes;
    }

    private boolean canWrite(long at, int bytes) {
        return at <= writeLimit - bytes;
    }

    private void point(MemoryRange range, long offset, long capacity, long written) {
        // A store of a reference costs a barrier of the collector's.
        if (memory != range) {
            memory = range;
        }
        aim(range.addressOf(offset, capacity), capacity, written);
    }

    private void aim(long start, long capacity, long written) {
        address = start;
        store.set(start, capacity);
        readPosition = 0;
        uncheckedWritePosition(written);
        writeLimit = capacity;
    }
}
