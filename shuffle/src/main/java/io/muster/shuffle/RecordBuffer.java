package io.muster.shuffle;

import io.muster.Span;
import io.muster.Type;
import io.muster.internal.os.Memory;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;

/** A span off the heap, seen through Chronicle Bytes one record at a time. */
final class RecordBuffer implements AutoCloseable {
    private final Span span;
    private final long address;
    private final Bytes<?> bytes;

    RecordBuffer(Span span) {
        this.span = span;
        address = Memory.addressOf(span.slice(0, 1).asByteBuffer());
        bytes = BytesStore.wrap(address, span.bytes()).bytesForWrite();
        // A join may pass from one thread to another, and guards against two at once by itself.
        bytes.singleThreadedCheckDisabled(true);
    }

    static RecordBuffer allocate(long capacity) {
        return new RecordBuffer(Span.allocate(Type.BYTE, capacity));
    }

    Span span() {
        return span;
    }

    long address() {
        return address;
    }

    Bytes<?> forWriting(long offset, long most) {
        return bytes.writeLimit(offset + most).writePosition(offset);
    }

    /** How far the last {@link #forWriting} has been written. */
    long writePosition() {
        return bytes.writePosition();
    }

    Bytes<?> forReading(long offset, long length) {
        return bytes.readPositionRemaining(offset, length);
    }

    /** A caller that kept the Bytes finds it empty and released. */
    @Override
    public void close() {
        bytes.clear().writeLimit(0);
        bytes.releaseLast();
        span.close();
    }
}
