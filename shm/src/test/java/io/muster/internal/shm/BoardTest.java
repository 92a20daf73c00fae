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
import java.util.BitSet;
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
    private static final int CALLS = 600;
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

    @Test
    void aWriterWaitsForItsReadersAloneAndForNoOtherMember() {
        try (LocalGroup group = new LocalGroup(directory, 3)) {
            BoardCollectives writer = new BoardCollectives(group.boards.get(0));
            BoardCollectives reader = new BoardCollectives(group.boards.get(1));
            IoVec data = new IoVec();
            data.add(new byte[1000], START, 1000);
            for (int call = 0; call < 10 * Layout.CELLS; call++) {
                assertThat(writer.copy(0, 1, false, data, data, 1, 0)).isTrue();
                assertThat(reader.copy(0, 1, false, data, data, 1, 0)).isTrue();
            }
            data.set(new byte[8], START, 8);
            // Member 2 has not begun. The first call for it still has a cell, and so have the 63 after that.
            for (int call = 0; call < Layout.CELLS; call++) {
                assertThat(writer.copy(0, 2, false, data, data, 1, 0)).isTrue();
            }
            assertThat(writer.copy(0, 1, false, data, data, 1, 0)).isFalse();
            BitSet awaited = new BitSet();
            writer.addAwaited(awaited);
            assertThat(awaited.stream()).containsExactly(2);
        }
    }

    @Test
    void aFoldRefusesATargetOfAnotherLength() {
        try (LocalGroup group = new LocalGroup(directory, 2)) {
            IoVec source = new IoVec();
            source.add(new byte[6], START, 6);
            IoVec target = new IoVec();
            target.add(new byte[3], START, 3);
            BoardCollectives board = new BoardCollectives(group.boards.get(0));
            assertThatThrownBy(() -> board.fold(new int[] {0, 1}, 0, false, source, target, MIX, 1, 0))
                    .isInstanceOf(Mismatch.class);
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

    private static byte[] mix(byte[] left, byte[] right) {
        for (int at = 0; at < left.length; at++) {
            left[at] = mix(left[at], right[at]);
        }
        return left;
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
            int kind = stretch ? 0 : random.nextInt(size > 1 ? 7 : 5);
            if (size > 1 && call >= 250 && call < 400) {
                // In a stretch of releases down a chain, the last member may lag far behind the first.
                beginRelay(false, 0);
            } else if (kind > 4) {
                beginRelay(kind == 5, one);
            } else if (kind < 3) {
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
            addTarget(IntStream.range(0, operands)
                    .mapToObj(from -> payload(from, own, length))
                    .reduce(BoardTest::mix)
                    .orElseThrow());
            if (inPlace) {
                target.clear().add(source.base(own), source.address(own), length);
            }
            int[] members = IntStream.range(0, operands).toArray();
            running = () -> board.fold(members, BoardCollectives.ALL, personal, source, target, MIX, call, call % 2);
        }

        /** Up or down a tree that is a chain or binary, with members counted round from its root. */
        private void beginRelay(boolean up, int root) {
            int length = length(0, 0) * RECORD;
            int[] above = rank == root ? new int[0] : new int[] {parentOf(rank, root)};
            int[] family = familyOf(rank, root);
            int[] children =
                    Arrays.stream(family).filter(other -> other != rank).toArray();
            int[] writers = !up ? above : children.length == 0 ? children : family;
            addSource(payload(up ? rank : root, 0, length));
            if (writers.length > 0) {
                addTarget(up ? sumBelow(rank, root, length) : payload(root, 0, length));
            }
            IoVec result = writers.length > 0 ? target : source;
            running = () -> board.relay(writers, up ? above : children, source, result, MIX, call, call % 2);
        }

        private int parentOf(int child, int root) {
            int radix = root == 0 ? 1 : 2;
            return ((Math.floorMod(child - root, size) - 1) / radix + root) % size;
        }

        private int[] familyOf(int parent, int root) {
            return IntStream.range(0, size)
                    .filter(other -> other == parent || (other != root && parentOf(other, root) == parent))
                    .toArray();
        }

        private byte[] sumBelow(int parent, int root, int length) {
            return Arrays.stream(familyOf(parent, root))
                    .mapToObj(other -> other == parent ? payload(other, 0, length) : sumBelow(other, root, length))
                    .reduce(BoardTest::mix)
                    .orElseThrow();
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
