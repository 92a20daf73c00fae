package io.muster.shuffle;

import io.muster.Span;
import io.muster.Type;
import java.util.Objects;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.BufferUtil;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A span off the heap that holds records: this rank's pool, a peer's pool or a private buffer. The span's address never
 * leaves this class, every access is checked against its bounds, and the span is held until {@link #close}.
 */
final class RecordBuffer implements AutoCloseable {
    private final Span span;

    /** The first 2 GiB, which cover any pool. Longer records are copied through the span. */
    private final UnsafeBuffer front;

    private final Bytes<?> bytes;

    RecordBuffer(Span span) {
        this.span = span;
        long address = BufferUtil.address(span.slice(0, 1).asByteBuffer());
        front = new UnsafeBuffer(address, (int) Math.min(span.bytes(), Integer.MAX_VALUE));
        bytes = BytesStore.wrap(address, span.bytes()).bytesForWrite();
        // A shuffle may pass from one thread to another.
        bytes.singleThreadedCheckDisabled(true);
    }

    static RecordBuffer allocate(long capacity) {
        return new RecordBuffer(Span.allocate(Type.BYTE, capacity));
    }

    Span span() {
        return span;
    }

    int getInt(long offset) {
        return front.getInt(index(offset, Integer.BYTES));
    }

    void putInt(long offset, int value) {
        front.putInt(index(offset, Integer.BYTES), value);
    }

    long getLong(long offset) {
        return front.getLong(index(offset, Long.BYTES));
    }

    void putLong(long offset, long value) {
        front.putLong(index(offset, Long.BYTES), value);
    }

    void put(long offset, byte[] source, int from, int length) {
        front.putBytes(index(offset, length), source, from, length);
    }

    void put(long offset, DirectBuffer source, int from, int length) {
        front.putBytes(index(offset, length), source, from, length);
    }

    void put(long offset, RecordBuffer source, int length) {
        put(offset, source.front, source.index(0, length), length);
    }

    /** Unlike the other forms this one allocates, so it is for whole chunks. */
    void put(long offset, Span source) {
        span.slice(offset, source.count()).copyFrom(source);
    }

    Bytes<?> forWriting(long offset, long most) {
        check(offset, most, span.bytes());
        return bytes.writeLimit(offset + most).writePosition(offset);
    }

    /** How far the last {@link #forWriting} has been written. */
    long writePosition() {
        return bytes.writePosition();
    }

    Bytes<?> forReading(long offset, long length) {
        check(offset, length, span.bytes());
        return bytes.readPositionRemaining(offset, length);
    }

    private int index(long offset, int length) {
        check(offset, length, front.capacity());
        return (int) offset;
    }

    /** Does not rely on Agrona's checks, which a property can switch off for the whole JVM. */
    private void check(long offset, long length, long capacity) {
        if (!span.isOpen()) {
            throw new IllegalStateException("the shuffle's memory is gone. Close a shuffle before its communicator.");
        }
        Objects.checkFromIndexSize(offset, length, capacity);
    }

    /** A caller that kept the Bytes finds it empty and released. */
    @Override
    public void close() {
        bytes.clear().writeLimit(0);
        bytes.releaseLast();
        span.close();
    }
}
