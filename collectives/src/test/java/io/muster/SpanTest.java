package io.muster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.internal.progress.Storage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.IntBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.agrona.ExpandableArrayBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

class SpanTest {
    @Test
    void readsAndWritesEveryKindOfArrayInPlace() {
        boolean[] booleans = {false, true};
        byte[] bytes = {1, -2};
        char[] chars = {1, 0xfffe};
        short[] shorts = {1, -2};
        int[] ints = {1, -2};
        long[] longs = {1, -2};
        float[] floats = {1, -2};
        double[] doubles = {1, -2};
        Span.of(booleans).setBoolean(0, Span.of(booleans).getBoolean(1));
        Span.of(bytes).setByte(0, Span.of(bytes).getByte(1));
        Span.of(chars).setChar(0, Span.of(chars).getChar(1));
        Span.of(shorts).setShort(0, Span.of(shorts).getShort(1));
        Span.of(ints).setInt(0, Span.of(ints).getInt(1));
        Span.of(longs).setLong(0, Span.of(longs).getLong(1));
        Span.of(floats).setFloat(0, Span.of(floats).getFloat(1));
        Span.of(doubles).setDouble(0, Span.of(doubles).getDouble(1));
        assertThat(booleans[0]).isTrue();
        assertThat(chars[0]).isEqualTo((char) 0xfffe);
        assertThat(new double[] {bytes[0], shorts[0], ints[0], longs[0], floats[0], doubles[0]})
                .containsOnly(-2);
    }

    @Test
    void coversABufferFromPositionToLimitInItsOrder() {
        for (ByteBuffer buffer : List.of(ByteBuffer.allocate(40).slice(3, 32), ByteBuffer.allocateDirect(32))) {
            for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
                buffer.order(order).position(4).limit(20);
                Span span = Span.of(buffer, Type.INT);
                span.setInt(1, 0x01020304);
                span.as(Type.LONG).setLong(1, 5);
                assertThat(buffer.getInt(8)).isEqualTo(0x01020304);
                assertThat(buffer.getLong(12)).isEqualTo(5);
                assertThat(span.count()).isEqualTo(4);
                assertThat(buffer.position()).isEqualTo(4);
                assertThat(span.slice(1, 1).asByteBuffer().getInt()).isEqualTo(0x01020304);
                assertThat(Span.of(buffer.asIntBuffer().position(1)).getInt(0)).isEqualTo(0x01020304);
                assertThat(Span.of(buffer.asIntBuffer().asReadOnlyBuffer()).getInt(1))
                        .isEqualTo(0x01020304);
            }
        }
    }

    @Test
    void takesTypedBuffersOverArraysButNotOverText() {
        IntBuffer buffer = IntBuffer.wrap(new int[] {1, 2, 3, 4}).slice(1, 3).position(1);
        assertThat(Span.of(buffer).getInt(0)).isEqualTo(3);
        assertThat(Span.of(buffer.asReadOnlyBuffer()).getInt(1)).isEqualTo(4);
        assertThatIllegalArgumentException().isThrownBy(() -> Span.of(CharBuffer.wrap("text")));
    }

    @Test
    void takesAgronaBuffers() {
        for (MutableDirectBuffer buffer : List.of(
                new UnsafeBuffer(new byte[24], 8, 16),
                new UnsafeBuffer(ByteBuffer.allocate(24), 8, 16),
                new UnsafeBuffer(ByteBuffer.allocateDirect(16)),
                new ExpandableArrayBuffer(16))) {
            Span.of(buffer, Type.LONG).setLong(1, 77);
            assertThat(buffer.getLong(8)).isEqualTo(77);
        }
    }

    @Test
    void refusesWhatWouldReachOtherMemory() {
        Span span = Span.of(new int[4]);
        assertThatIndexOutOfBoundsException().isThrownBy(() -> span.getInt(4)).withMessageContaining("4 INT");
        assertThatIndexOutOfBoundsException().isThrownBy(() -> span.setInt(-1, 0));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> span.getInt(1L << 62));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> span.slice(1, Long.MAX_VALUE));
        assertThatIndexOutOfBoundsException().isThrownBy(() -> span.copyFrom(Span.of(new int[5])));
        assertThatThrownBy(() -> span.getLong(0)).hasMessageContaining("as(Type.LONG)");
        assertThatIllegalArgumentException().isThrownBy(() -> span.slice(0, 3).as(Type.LONG));
        assertThatIllegalArgumentException().isThrownBy(() -> span.copyFrom(Span.of(new float[1])));
        assertThatIllegalArgumentException().isThrownBy(() -> Span.allocate(Type.LONG, -1));
        assertThatIllegalArgumentException().isThrownBy(() -> Span.allocate(Type.LONG, 1L << 61));
        assertThatThrownBy(() -> Span.allocate(Type.LONG, 1L << 55)).isInstanceOf(MusterException.class);
    }

    @Test
    void aReadOnlyBufferStaysReadOnly() {
        Span span = Span.of(ByteBuffer.wrap(new byte[] {1, 2}).asReadOnlyBuffer(), Type.BYTE);
        assertThat(span.getByte(1)).isEqualTo((byte) 2);
        assertThat(span.asByteBuffer().isReadOnly()).isTrue();
        assertThatThrownBy(() -> span.slice(0, 1).setByte(0, (byte) 0)).hasMessageContaining("read-only");
        assertThatThrownBy(() -> span.copyFrom(Span.of(new byte[1]))).hasMessageContaining("read-only");
    }

    @Test
    void copiesOverlappingRangesAndConvertsByteOrder() {
        int[] values = {1, 2, 3, 4};
        Span.of(values).slice(1, 3).copyFrom(Span.of(values).slice(0, 3));
        assertThat(values).containsExactly(1, 1, 2, 3);
        ByteBuffer bigEndian = ByteBuffer.allocate(16);
        Span.of(bigEndian, Type.INT).copyFrom(Span.of(values));
        assertThat(bigEndian.getInt(12)).isEqualTo(3);
    }

    @Test
    void closingASpanClosesItsSlicesButNotTheReverse() {
        Span span = Span.allocate(Type.LONG, 1 << 20);
        Span slice = span.slice(1 << 19, 1);
        ByteBuffer buffer = slice.asByteBuffer();
        slice.close();
        assertThat(slice.getLong(0)).isZero();
        span.close();
        span.close();
        assertThatIllegalStateException().isThrownBy(() -> slice.getLong(0)).withMessageContaining("closed");
        assertThatIllegalStateException().isThrownBy(span::asByteBuffer);
        assertThat(buffer.putLong(0, 3).getLong(0)).isEqualTo(3);
        Span.EMPTY.close();
        assertThat(Span.EMPTY.isOpen()).isTrue();
    }

    @Test
    void memoryInUseIsReleasedOnceItIsDropped() {
        AtomicInteger releases = new AtomicInteger();
        Storage storage = new Storage(null, released -> releases.incrementAndGet());
        assertThat(storage.tryHold()).isTrue();
        storage.close();
        storage.close();
        assertThat(releases).hasValue(0);
        storage.drop();
        assertThat(releases).hasValue(1);
        assertThat(storage.tryHold()).isFalse();
    }
}
