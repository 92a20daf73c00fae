package io.muster.internal.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import io.muster.internal.os.NonTemporalCopy;
import io.muster.internal.shm.board.BoardCollectives;
import io.muster.internal.shm.board.Mismatch;
import io.muster.internal.shm.board.Reducer;
import io.muster.internal.shm.heap.SharedHeap;
import io.muster.internal.shm.status.Doorbells;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Steps all members on one thread in a seeded order, so that some run many calls ahead of others. */
@Timeout(120)
class BoardTest {
    private static final long START = Memory.arrayStart(byte[].class);
    private static final int[] SIZES = {0, 1, 8, 24, 88, 89, 500, 4097, 20_000, 70_001, 300_000};
    private static final int CALLS = 400;
    private static final int RECORD = 3;

    /** Neither commutative nor associative, so that only the left fold gives the expected bytes. */
    private static final Reducer MIX = new Reducer() {
        @Override
        public int recordBytes() {
            return RECORD;
        }

        @Override
        public void combine(
                Object leftBase, long left, Object rightBase, long right, Object base, long to, long bytes) {
            assertThat(bytes % RECORD).isZero();
            for (long at = 0; at < bytes; at++) {
                Memory.putByte(
                        base, to + at, mix(Memory.getByte(leftBase, left + at), Memory.getByte(rightBase, right + at)));
            }
        }
    };

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"1, NEVER", "2, NEVER", "3, NEVER", "7, NEVER", "8, NEVER", "2, ALWAYS", "3, ALWAYS"})
    void everyPatternDeliversItsBytesHoweverMembersInterleave(int size, CacheBypass.Mode mode) {
        try (LocalGroup group = new LocalGroup(directory, size, mode)) {
            List<Member> members = IntStream.range(0, size)
                    .mapToObj(rank -> new Member(group, rank))
                    .collect(Collectors.toCollection(ArrayList::new));
            Random order = new Random(size);
            for (int stalls = 0; !members.isEmpty(); ) {
                Member member = members.get(order.nextInt(members.size()));
                long before = member.doorbells.moves();
                member.run(1 + order.nextInt(100));
                stalls = member.doorbells.moves() == before ? stalls + 1 : 0;
                assertThat(stalls).as("turns without progress").isLessThan(1000);
                if (member.call == CALLS) {
                    members.remove(member);
                    assertThat(member.board.streamedSteps())
                            .as("steps that were not eager")
                            .isBetween(1L, CALLS / 2L);
                }
            }
            assertThat(group.boards.get(0).bypass().bypassedBytes() > 0)
                    .isEqualTo(mode == CacheBypass.Mode.ALWAYS && NonTemporalCopy.isAvailable());
        }
    }

    @Test
    void aReaderRefusesAnotherDigestOrLength() {
        try (LocalGroup group = new LocalGroup(directory, 3)) {
            assertThat(receive(group, 0, 8, 1)).isTrue();
            assertThatThrownBy(() -> receive(group, 1, 8, 2)).isInstanceOf(Mismatch.class);
            assertThatThrownBy(() -> receive(group, 2, 4, 1)).isInstanceOfSatisfying(Mismatch.class, mismatch -> {
                assertThat(mismatch.sentBytes()).isEqualTo(8);
                assertThat(mismatch.expectedBytes()).isEqualTo(4);
            });
        }
    }

    private static boolean receive(LocalGroup group, int rank, int bytes, long digest) {
        IoVec data = new IoVec();
        data.add(new byte[bytes], START, bytes);
        return new BoardCollectives(group.boards.get(rank)).copy(0, BoardCollectives.ALL, false, data, data, digest, 0);
    }

    private static byte mix(byte left, byte right) {
        return (byte) (3 * left + right);
    }

    /** One member's way through the calls, each of which all members derive from its number. */
    private static final class Member {
        final Doorbells doorbells;
        int call;

        private final int rank;
        private final int size;
        private final SharedHeap heap;
        final BoardCollectives board;
        private final IoVec source = new IoVec();
        private final IoVec target = new IoVec();
        private final List<byte[]> expected = new ArrayList<>();
        private BooleanSupplier running;

        Member(LocalGroup group, int rank) {
            this.rank = rank;
            size = group.boards.size();
            doorbells = group.doorbells.get(rank);
            heap = group.heaps.get(rank);
            board = new BoardCollectives(group.boards.get(rank));
        }

        void run(int calls) {
            for (int done = 0; done < calls && call < CALLS; done++, call++) {
                if (running == null) {
                    begin(new SplittableRandom(call));
                }
                if (!running.getAsBoolean()) {
                    return;
                }
                running = null;
                checkAndRelease();
            }
        }

        private void begin(SplittableRandom random) {
            source.clear();
            target.clear();
            expected.clear();
            // A long stretch with one writer lets that one run out of cells.
            boolean stretch = call >= 100 && call < 250;
            boolean personal = random.nextBoolean();
            int one = random.nextInt(size);
            int kind = stretch ? 0 : random.nextInt(5);
            if (kind < 3) {
                beginCopy(
                        kind == 0 ? (stretch ? 0 : one) : BoardCollectives.ALL,
                        kind == 1 ? one : BoardCollectives.ALL,
                        personal);
            } else {
                int length = SIZES[random.nextInt(SIZES.length - (personal ? 3 : 0))] * RECORD;
                beginFold(kind == 3 ? size : rank + 1, personal, length, random.nextBoolean());
            }
        }

        private void beginCopy(int writer, int reader, boolean personal) {
            for (int block = 0; block < (personal ? size : 1); block++) {
                addSource(payload(rank, block, length(rank, block)));
            }
            for (int from = 0; from < size && (reader == BoardCollectives.ALL || reader == rank); from++) {
                int block = personal ? rank : 0;
                if (writer == BoardCollectives.ALL || writer == from) {
                    addTarget(payload(from, block, length(from, block)));
                }
            }
            running = () -> board.copy(writer, reader, personal, source, target, call, call % 2);
        }

        private void beginFold(int operands, boolean personal, int length, boolean inPlace) {
            for (int block = 0; block < (personal ? size : 1); block++) {
                addSource(payload(rank, block, length));
            }
            int own = personal ? rank : 0;
            byte[] result = payload(0, own, length);
            for (int from = 1; from < operands; from++) {
                byte[] right = payload(from, own, length);
                for (int at = 0; at < length; at++) {
                    result[at] = mix(result[at], right[at]);
                }
            }
            addTarget(result);
            if (inPlace) {
                target.clear().add(source.base(own), source.address(own), length);
            }
            running = () -> board.fold(operands, true, personal, source, target, MIX, call, call % 2);
        }

        private void addSource(byte[] bytes) {
            if ((call + rank + source.count()) % 3 == 0) {
                long shared = heap.allocate(bytes.length);
                Memory.copy(bytes, START, null, shared, bytes.length);
                source.add(null, shared, bytes.length);
            } else {
                source.add(bytes, START, bytes.length);
            }
        }

        private void addTarget(byte[] bytes) {
            expected.add(bytes);
            target.add(new byte[bytes.length], START, bytes.length);
        }

        /** Releasing zeroes a shared source, so a writer that ended before its readers would show. */
        private void checkAndRelease() {
            for (int block = 0; block < target.count(); block++) {
                byte[] got = new byte[(int) target.length(block)];
                Memory.copy(target.base(block), target.address(block), got, START, got.length);
                assertThat(Arrays.mismatch(got, expected.get(block)))
                        .as("first wrong byte of block %d in call %d on rank %d", block, call, rank)
                        .isEqualTo(-1);
            }
            for (int block = 0; block < source.count(); block++) {
                if (source.base(block) == null) {
                    heap.release(source.address(block), source.length(block));
                }
            }
        }

        private int length(int from, int block) {
            return SIZES[randomFor(from, block).nextInt(call % 4 == 0 ? SIZES.length : 4)];
        }

        private byte[] payload(int from, int block, int length) {
            byte[] bytes = new byte[length];
            randomFor(from, block).nextBytes(bytes);
            return bytes;
        }

        private SplittableRandom randomFor(int from, int block) {
            return new SplittableRandom((call * 100L + from) * 100 + block);
        }
    }
}
