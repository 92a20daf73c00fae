package io.muster.tests.protocols;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.protocols.Model.Cpu;
import io.muster.tests.protocols.Model.Program;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The frame protocol of {@code Pipe} over all interleavings and all sequences of frame lengths, for more than two laps
 * of a small ring. A line is reduced to its first word: the flag in a frame's first line, and payload in the others.
 */
@Timeout(120)
class PipeModelTest {
    /** The reader's released position, followed by the ring. */
    private static final int RELEASED = 0;

    private static final int RING = RELEASED + 1;

    private static final int POSITION = 0;
    private static final int LINES = 1;
    private static final int LIMIT = 2;
    private static final int CLEARED_UP_TO = 3;
    private static final int LINES_READ = 2;

    /** Flags and payloads tell their position, and all payloads are larger than all flags. */
    private static final int FLAGS_PER_POSITION = 8;

    private static final int FIRST_PAYLOAD = 200;

    enum Flaw {
        NONE,
        PLAIN_FLAG,
        NEXT_FLAG_NOT_CLEARED,
        NEXT_FLAG_CLEARED_AFTER_THE_RELEASE,
        NEXT_FLAG_OUTSIDE_THE_ROOM,
        ONE_MORE_LINE_TAKEN_FOR_CLEARED,
        CLEARED_AHEAD_UNCHECKED,
        CLEARED_AHEAD_ONE_TOO_FAR
    }

    @ParameterizedTest
    @CsvSource({"4, 3", "5, 2"})
    void theReaderSeesEachFrameWholeAndNothingElse(int capacity, int longestFrame) {
        assertThat(new Ring(capacity, longestFrame, Flaw.NONE).model().faults()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "PLAIN_FLAG, old payload",
        "NEXT_FLAG_NOT_CLEARED, payload taken for a flag",
        "NEXT_FLAG_CLEARED_AFTER_THE_RELEASE, payload taken for a flag",
        "NEXT_FLAG_OUTSIDE_THE_ROOM, stuck",
        "ONE_MORE_LINE_TAKEN_FOR_CLEARED, payload taken for a flag",
        "CLEARED_AHEAD_UNCHECKED, cleared payload",
        "CLEARED_AHEAD_ONE_TOO_FAR, stuck"
    })
    void theModelFindsEachFlaw(Flaw flaw, String fault) {
        assertThat(new Ring(4, 3, flaw).model().faultsUpTo(fault)).contains(fault);
    }

    /** Lengths and positions count lines. */
    private record Ring(int capacity, int longestFrame, Flaw flaw) {
        Model model() {
            return new Model(RING + capacity, List.of(writer(), reader()));
        }

        private boolean hasMore(Cpu cpu) {
            return cpu.get(POSITION) <= 2 * capacity;
        }

        private int at(int position) {
            return RING + position % capacity;
        }

        private Program writer() {
            Program writer = new Program();
            writer.repeatWhile(this::hasMore, () -> {
                writer.add(cpu -> cpu.set(LINES, 1));
                writer.repeatWhile(
                        cpu -> cpu.get(LINES) < longestFrame && cpu.either(),
                        () -> writer.add(cpu -> cpu.set(LINES, cpu.get(LINES) + 1)));
                writer.repeatWhile(this::lacksRoom, () -> writer.add(this::readLimit));
                writer.add(this::writeFrame);
                // Clearing ahead is safe with the limit that the writer remembers, and with a fresh one.
                writer.when(Cpu::either, () -> writer.add(this::readLimit));
                writer.add(this::clearAhead);
            });
            return writer;
        }

        /** The line after the frame must be free too. */
        private boolean lacksRoom(Cpu cpu) {
            int next = cpu.get(POSITION) + cpu.get(LINES);
            return flaw == Flaw.NEXT_FLAG_OUTSIDE_THE_ROOM ? next > cpu.get(LIMIT) : next >= cpu.get(LIMIT);
        }

        private void readLimit(Cpu cpu) {
            cpu.set(LIMIT, cpu.load(RELEASED) + capacity);
        }

        private void writeFrame(Cpu cpu) {
            int position = cpu.get(POSITION);
            int next = position + cpu.get(LINES);
            int cleared = cpu.get(CLEARED_UP_TO) + (flaw == Flaw.ONE_MORE_LINE_TAKEN_FOR_CLEARED ? 1 : 0);
            boolean clears = next >= cleared && flaw != Flaw.NEXT_FLAG_NOT_CLEARED;
            if (clears && flaw != Flaw.NEXT_FLAG_CLEARED_AFTER_THE_RELEASE) cpu.store(at(next), 0);
            for (int line = position + 1; line < next; line++) cpu.store(at(line), FIRST_PAYLOAD + line);
            int flag = position * FLAGS_PER_POSITION + cpu.get(LINES);
            if (flaw == Flaw.PLAIN_FLAG) {
                cpu.store(at(position), flag);
            } else {
                cpu.storeRelease(at(position), flag);
            }
            if (clears && flaw == Flaw.NEXT_FLAG_CLEARED_AFTER_THE_RELEASE) cpu.store(at(next), 0);
            cpu.set(POSITION, next);
        }

        /** Clears up to where the flag after the next frame will be, if that frame is as long as the last. */
        private void clearAhead(Cpu cpu) {
            int from = Math.max(cpu.get(CLEARED_UP_TO), cpu.get(POSITION) + 1);
            int end = cpu.get(POSITION) + 1 + cpu.get(LINES);
            if (flaw != Flaw.CLEARED_AHEAD_UNCHECKED) {
                end = Math.min(end, cpu.get(LIMIT) + (flaw == Flaw.CLEARED_AHEAD_ONE_TOO_FAR ? 1 : 0));
            }
            for (int line = from; line < end; line++) cpu.store(at(line), 0);
            cpu.set(CLEARED_UP_TO, Math.max(from, end));
            cpu.set(LINES, 0);
        }

        private Program reader() {
            Program reader = new Program();
            reader.repeatWhile(this::hasMore, () -> {
                reader.add(this::readFlag);
                reader.repeatWhile(cpu -> cpu.get(LINES_READ) < cpu.get(LINES), () -> reader.add(this::readPayload));
                reader.add(cpu -> {
                    cpu.set(POSITION, cpu.get(POSITION) + cpu.get(LINES));
                    cpu.set(LINES, 0);
                    cpu.set(LINES_READ, 0);
                    cpu.storeRelease(RELEASED, cpu.get(POSITION));
                });
            });
            return reader;
        }

        private void readFlag(Cpu cpu) {
            int flag = cpu.load(at(cpu.get(POSITION)));
            cpu.await(flag != 0);
            cpu.check(flag < FIRST_PAYLOAD, "payload taken for a flag");
            cpu.check(flag / FLAGS_PER_POSITION == cpu.get(POSITION), "old flag");
            cpu.set(LINES, flag % FLAGS_PER_POSITION);
            cpu.set(LINES_READ, 1);
        }

        private void readPayload(Cpu cpu) {
            int line = cpu.get(POSITION) + cpu.get(LINES_READ);
            int word = cpu.load(at(line));
            cpu.check(word == FIRST_PAYLOAD + line, word == 0 ? "cleared payload" : "old payload");
            cpu.set(LINES_READ, cpu.get(LINES_READ) + 1);
        }
    }
}
