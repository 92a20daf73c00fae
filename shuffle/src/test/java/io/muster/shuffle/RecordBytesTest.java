package io.muster.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import io.muster.internal.layer.MemoryRange;
import io.muster.internal.os.NativeBlock;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesIn;
import net.openhft.chronicle.bytes.BytesOut;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RecordBytesTest {
    private static final int START = 64;
    private static final int BYTES = 512;

    private final MemoryRange memory = MemoryRange.of(new NativeBlock(BYTES));
    private final RecordBytes record = new RecordBytes();

    @BeforeAll
    static void startChronicle() {
        ChronicleSetup.ensureDone();
    }

    static Stream<Named<Consumer<BytesOut<?>>>> writes() {
        return Stream.of(
                named("long", out -> out.writeLong(-2)),
                named("int", out -> out.writeInt(-3)),
                named("double", out -> out.writeDouble(-0.1)),
                named("float", out -> out.writeFloat(-0.1f)),
                named("short", out -> out.writeShort((short) -4)),
                named("stop bit", out -> out.writeStopBit(1L << 40)),
                named("array", out -> out.write(new byte[] {1, 2, 3, 4, 5, 6, 7, 8, 9})),
                named("ASCII", out -> out.writeUtf8("plain text of some length")),
                named("Latin-1", out -> out.writeUtf8("smörgåsbord")),
                named("UTF-8", out -> out.writeUtf8("数据 and more")),
                named("8 bit", out -> out.write8bit("eight")),
                named("appended text", out -> out.appendUtf8("größe")),
                named("appended int", out -> out.append(-12)),
                named("appended long", out -> out.append(Long.MIN_VALUE)),
                named("appended double", out -> out.append(-1.25)),
                named("rounded double", out -> out.append(3.14159, 2)),
                named("buffer", out -> out.write(Bytes.wrapForRead(ByteBuffer.wrap(new byte[] {7, 7, 7})))));
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aWriteFitsExactlyAndGivesChroniclesOwnBytes(Consumer<BytesOut<?>> write) {
        byte[] expected = chroniclesOwn(write);

        write.accept(record.forWriting(memory, START, expected.length));

        assertThat(record.finishWriting()).isEqualTo(expected.length);
        assertThat(bytesAt(START, expected.length)).isEqualTo(expected);
        assertUntouchedOutside(expected.length);
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aWriteThatIsOneByteTooLongThrowsAndStaysInsideItsRecord(Consumer<BytesOut<?>> write) {
        int room = chroniclesOwn(write).length - 1;

        assertThatThrownBy(() -> write.accept(record.forWriting(memory, START, room)))
                .isInstanceOf(RuntimeException.class);
        assertUntouchedOutside(room);
    }

    @ParameterizedTest
    @MethodSource("writes")
    void aRecordThatWasKeptTakesNoWrite(Consumer<BytesOut<?>> write) {
        BytesOut<?> kept = record.forWriting(memory, START, 100);
        record.finishWriting();

        assertThatThrownBy(() -> write.accept(kept.clear())).isInstanceOf(RuntimeException.class);
        assertUntouchedOutside(0);
    }

    @Test
    void readsEndWithTheRecord() {
        record.forWriting(memory, START, 100)
                .writeLong(1)
                .writeInt(2)
                .writeDouble(3)
                .writeFloat(4);
        BytesIn<?> in = record.forReading(memory, START, record.finishWriting());

        assertThat(new double[] {in.readLong(), in.readInt(), in.readDouble(), in.readFloat()})
                .containsExactly(1, 2, 3, 4);
        assertThatThrownBy(in::readInt).isInstanceOf(BufferUnderflowException.class);
        assertThatThrownBy(in.readPosition(17)::readLong).isInstanceOf(BufferUnderflowException.class);
        assertThatThrownBy(() -> in.readLong(17)).isInstanceOf(BufferUnderflowException.class);
    }

    @Test
    void anArrayIsFilledAsFarAsTheRecordGoes() {
        record.forWriting(memory, START, 100).write(new byte[] {1, 2, 3, 4, 5});
        BytesIn<?> in = record.forReading(memory, START, record.finishWriting());
        byte[] part = new byte[3];

        assertThat(in.read(part)).isEqualTo(3);
        assertThat(part).containsExactly(1, 2, 3);
        assertThat(in.read(part)).isEqualTo(2);
        assertThat(part).containsExactly(4, 5, 3);
    }

    private static byte[] chroniclesOwn(Consumer<BytesOut<?>> write) {
        Bytes<?> bytes = Bytes.allocateElasticOnHeap();
        write.accept(bytes);
        return bytes.toByteArray();
    }

    private void assertUntouchedOutside(int length) {
        assertThat(bytesAt(0, START)).containsOnly(0);
        assertThat(bytesAt(START + length, BYTES - START - length)).containsOnly(0);
    }

    private byte[] bytesAt(int offset, int length) {
        return MemoryRange.toArray(null, memory.addressOf(offset, length), length);
    }
}
