package io.muster.internal.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.channels.GatheringByteChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The writer and the reader, across a stream that moves a random number of bytes at a time. */
class FrameTest {
    private static final FrameFormat FORMAT = Job.FORMAT;
    private static final int[] EDGES = {0, 1, 8, 8191, 8192, 16_383, 16_384, 16_385, 131_072, FORMAT.maxBytes()};
    private static final int GUARD = 64;

    private final ByteBuffer offHeap = ByteBuffer.allocateDirect(FORMAT.maxBytes() + GUARD);
    private final long[] header = new long[FrameFormat.HEADER_WORDS];

    @Test
    void framesSurviveAnySplitOfTheStream() throws IOException {
        for (int seed = 0; seed < 60; seed++) {
            Stream stream = new Stream(seed, true);
            List<byte[]> sent = writeFrames(stream);
            assertThat(readFrames(stream)).as("seed " + seed).containsExactlyElementsOf(sent);
            assertThat(stream.complaints).isEmpty();
        }
    }

    @Test
    void aStreamCutAnywhereYieldsTheFramesBeforeTheCut() throws IOException {
        for (int seed = 0; seed < 60; seed++) {
            Stream stream = new Stream(seed, true);
            List<byte[]> sent = writeFrames(stream);
            stream.bytes.limit(stream.random.nextInt(stream.bytes.limit()));
            int whole = 0;
            for (int end = 0; (end += FrameFormat.PREFIX_BYTES + sent.get(whole).length) <= stream.bytes.limit(); ) {
                whole++;
            }
            assertThat(readFrames(stream)).as("seed " + seed).containsExactlyElementsOf(sent.subList(0, whole));
        }
    }

    @Test
    void aDamagedPrefixEndsTheStreamWithinBounds() throws IOException {
        int noticed = 0;
        for (int seed = 0; seed < 200; seed++) {
            Stream stream = new Stream(seed, true);
            List<byte[]> sent = writeFrames(stream);
            int victim = stream.random.nextInt(sent.size() - 1);
            int start = sent.stream()
                    .limit(victim)
                    .mapToInt(p -> FrameFormat.PREFIX_BYTES + p.length)
                    .sum();
            int at = start + stream.random.nextInt(Long.BYTES);
            stream.bytes.put(at, (byte) (stream.bytes.get(at) ^ (1 + stream.random.nextInt(255))));

            List<byte[]> received = readFrames(stream);

            assertThat(received.subList(0, victim)).containsExactlyElementsOf(sent.subList(0, victim));
            assertThat(received.size()).as("seed " + seed).isLessThanOrEqualTo(victim + 1);
            noticed += stream.complaints.size();
        }
        assertThat(noticed).isGreaterThan(150);
    }

    @Test
    void aSmallFrameTakesOneCallEachWay() throws IOException {
        Stream stream = new Stream(0, false);
        IoVec data = new IoVec();
        data.add(null, Memory.addressOf(offHeap), FORMAT.wholeBytes());
        new FrameWriter(stream, FORMAT).trySend(header, data, 0, FORMAT.wholeBytes());
        stream.bytes.flip();
        FrameReader reader = new FrameReader(stream, FORMAT);

        assertThat(reader.nextFrame(header)).isTrue();
        assertThat(reader.read(null, Memory.addressOf(offHeap), Long.MAX_VALUE)).isEqualTo(FORMAT.wholeBytes());
        assertThat(stream.calls).isEqualTo(2);
    }

    @Test
    void unreadPayloadIsSkipped() throws IOException {
        Stream stream = new Stream(5, true);
        List<byte[]> sent = writeFrames(stream);
        FrameReader reader = new FrameReader(stream, FORMAT);
        List<Integer> lengths = new ArrayList<>();
        while (!reader.drained()) {
            if (reader.nextFrame(header)) lengths.add(reader.remaining());
        }
        assertThat(lengths)
                .isEqualTo(sent.stream().map(payload -> payload.length).toList());
    }

    @Test
    void anOversizedFrameIsRefused() {
        FrameWriter writer = new FrameWriter(new Stream(0, false), FORMAT);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> writer.trySend(header, new IoVec(), 0, FORMAT.maxBytes() + 1))
                .withMessageContaining("262145");
    }

    private List<byte[]> writeFrames(Stream stream) throws IOException {
        Random random = stream.random;
        FrameWriter writer = new FrameWriter(stream, FORMAT);
        List<byte[]> sent = new ArrayList<>();
        for (int frame = 0; frame < 6; frame++) {
            byte[] payload = new byte[random.nextBoolean() ? EDGES[random.nextInt(EDGES.length)] : random.nextInt(300)];
            random.nextBytes(payload);
            offHeap.put(0, payload);
            IoVec iovec = new IoVec();
            iovec.add(new byte[3], Job.BYTES, 3);
            for (int at = 0, step; at < payload.length; at += step) {
                step = Math.min(payload.length - at, 1 + random.nextInt(30_000));
                if (random.nextInt(4) == 0) iovec.add(payload, Job.BYTES + at, step);
                else iovec.add(null, Memory.addressOf(offHeap) + at, step);
            }
            long[] words = {frame, -1, Long.MIN_VALUE, 7};
            while (!writer.trySend(words, iovec, 3, payload.length)) {
                assertThat(writer.hasBacklog()).isTrue();
            }
            Memory.zero(null, Memory.addressOf(offHeap), payload.length); // The memory is the sender's again.
            sent.add(payload);
        }
        while (writer.hasBacklog()) writer.flush();
        stream.bytes.flip();
        return sent;
    }

    /** The frames that arrive in full. */
    private List<byte[]> readFrames(Stream stream) {
        FrameReader reader = new FrameReader(stream, FORMAT);
        List<byte[]> received = new ArrayList<>();
        while (!reader.drained()) {
            if (!reader.nextFrame(header)) continue;
            assertThat(header).containsExactly(received.size(), -1, Long.MIN_VALUE, 7);
            int length = reader.remaining();
            assertThat(length).isBetween(0, FORMAT.maxBytes());
            ByteBuffer target = stream.random.nextBoolean() ? offHeap : ByteBuffer.allocate(length + GUARD);
            target.put(length, new byte[GUARD]);
            long done = 0;
            while (done < length && !reader.drained()) {
                long max = stream.random.nextBoolean() ? Long.MAX_VALUE : 1 + stream.random.nextInt(40_000);
                long bytes = reader.read(Memory.baseOf(target), Memory.addressOf(target) + done, max);
                if (length <= FORMAT.wholeBytes()) assertThat(bytes).isEqualTo(Math.min(max, length - done));
                done += bytes;
            }
            byte[] bytes = new byte[length + GUARD];
            target.get(0, bytes);
            assertThat(Arrays.copyOfRange(bytes, length, bytes.length)).containsOnly(0);
            if (done == length) received.add(Arrays.copyOf(bytes, length));
        }
        Reference.reachabilityFence(offHeap);
        return received;
    }

    private static final class Stream implements GatheringByteChannel, FrameReader.Source {
        final ByteBuffer bytes = ByteBuffer.allocate(6 * (FrameFormat.PREFIX_BYTES + FORMAT.maxBytes()));
        final List<String> complaints = new ArrayList<>();
        final Random random;
        final boolean choppy;
        int calls;

        Stream(long seed, boolean choppy) {
            random = new Random(seed);
            this.choppy = choppy;
        }

        private int move(ByteBuffer[] buffers, int count, boolean writing) {
            calls++;
            int allowed = choppy ? random.nextInt(1 << random.nextInt(20)) : Integer.MAX_VALUE;
            int moved = 0;
            for (int i = 0; i < count; i++) {
                ByteBuffer from = writing ? buffers[i] : bytes;
                ByteBuffer to = writing ? bytes : buffers[i];
                int step = Math.min(allowed - moved, Math.min(from.remaining(), to.remaining()));
                to.put(from.slice(from.position(), step));
                from.position(from.position() + step);
                moved += step;
            }
            return moved;
        }

        @Override
        public long read(ByteBuffer[] targets, int count) {
            return bytes.hasRemaining() ? move(targets, count, false) : -1;
        }

        @Override
        public void corrupt(String description) {
            complaints.add(description);
        }

        @Override
        public long write(ByteBuffer[] sources, int offset, int length) {
            return move(sources, length, true);
        }

        @Override
        public long write(ByteBuffer[] sources) {
            return move(sources, sources.length, true);
        }

        @Override
        public int write(ByteBuffer source) {
            return move(new ByteBuffer[] {source}, 1, true);
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }
}
