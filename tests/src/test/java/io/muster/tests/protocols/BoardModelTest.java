package io.muster.tests.protocols;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.protocols.Model.Cpu;
import io.muster.tests.protocols.Model.Program;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The cell and slot protocol of {@code Board} over all interleavings, on a board so small that both rings wrap. A chunk
 * fills one slot, and streams have no gaps between them.
 */
@Timeout(120)
class BoardModelTest {
    private static final int CELLS = 2;
    private static final int SLOTS = 2;

    private static final int RELEASE = 0;
    private static final int DIGEST = RELEASE + CELLS;
    private static final int READY = DIGEST + CELLS;
    private static final int SLOT = READY + CELLS;

    /** Each reader's count of finished calls, followed by its offset in the next. */
    private static final int GATHER = SLOT + SLOTS;

    /** The chunks that the writer publishes in each call. In a call with none, some other member is the root. */
    enum Calls {
        LONGER_THAN_THE_SLOTS(3, 3, 1, 2),
        SHORT(1, 1, 1, 1),
        ONE_LAP(3, 1),
        WITH_OTHER_ROOTS(2, 0, 0, 1);

        @SuppressWarnings("ImmutableEnumChecker")
        final List<Integer> chunks;

        Calls(Integer... chunks) {
            this.chunks = List.of(chunks);
        }

        int startOf(int call) {
            int start = 0;
            for (int earlier = 0; earlier < call; earlier++) start += chunks.get(earlier);
            return start;
        }
    }

    enum Flaw {
        NONE,
        PLAIN_RELEASE_FLAG,
        OFFSET_RESET_AFTER_COUNT,
        CELL_CLAIMED_UNCHECKED,
        CELL_CLAIMED_ONE_TOO_FAR,
        SLOTS_CLAIMED_UNCHECKED,
        SLOTS_CLAIMED_ONE_TOO_FAR,
        IDLE_GATHER_WITHOUT_A_FREE_CELL
    }

    /** A second reader multiplies the states, so two readers get fewer chunks. */
    @ParameterizedTest
    @CsvSource({"LONGER_THAN_THE_SLOTS, 1", "SHORT, 1", "ONE_LAP, 2", "WITH_OTHER_ROOTS, 1", "WITH_OTHER_ROOTS, 2"})
    void noReaderSeesAStaleOrClaimedLineOrIsStuck(Calls calls, int readers) {
        assertThat(model(calls, Flaw.NONE, readers).faults()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "PLAIN_RELEASE_FLAG, LONGER_THAN_THE_SLOTS, wrong chunk",
        "OFFSET_RESET_AFTER_COUNT, LONGER_THAN_THE_SLOTS, wrong chunk",
        "CELL_CLAIMED_UNCHECKED, SHORT, zero digest",
        "CELL_CLAIMED_ONE_TOO_FAR, SHORT, zero digest",
        "SLOTS_CLAIMED_UNCHECKED, SHORT, zero chunk",
        "SLOTS_CLAIMED_UNCHECKED, LONGER_THAN_THE_SLOTS, zero chunk",
        "SLOTS_CLAIMED_ONE_TOO_FAR, SHORT, zero chunk",
        "SLOTS_CLAIMED_ONE_TOO_FAR, LONGER_THAN_THE_SLOTS, zero chunk",
        "IDLE_GATHER_WITHOUT_A_FREE_CELL, WITH_OTHER_ROOTS, zero chunk"
    })
    void theModelFindsEachFlaw(Flaw flaw, Calls calls, String fault) {
        assertThat(model(calls, flaw, 1).faultsUpTo(fault)).contains(fault);
    }

    private static Model model(Calls calls, Flaw flaw, int readers) {
        List<Program> programs = new ArrayList<>(List.of(new Writer(calls, flaw, readers).program()));
        for (int reader = 0; reader < readers; reader++) programs.add(reader(calls, flaw, GATHER + 2 * reader));
        return new Model(GATHER + 2 * readers, programs);
    }

    private static Program reader(Calls calls, Flaw flaw, int callsDone) {
        Program reader = new Program();
        for (int call = 0; call < calls.chunks.size(); call++) {
            for (int chunk = 0; chunk < calls.chunks.get(call); chunk++) {
                int read = chunk;
                if (read > 0) reader.add(cpu -> cpu.storeRelease(callsDone + 1, read));
                readChunk(reader, call, chunk, calls.startOf(call) + chunk);
            }
            int done = call + 1;
            boolean resets = calls.chunks.get(call) > 1;
            reader.add(cpu -> {
                if (resets && flaw != Flaw.OFFSET_RESET_AFTER_COUNT) cpu.store(callsDone + 1, 0);
                cpu.storeRelease(callsDone, done);
                if (resets && flaw == Flaw.OFFSET_RESET_AFTER_COUNT) cpu.store(callsDone + 1, 0);
            });
        }
        return reader;
    }

    private static void readChunk(Program reader, int call, int chunk, int position) {
        if (chunk == 0) {
            reader.add(cpu -> cpu.await(cpu.load(RELEASE + call % CELLS) == call + 1));
            reader.add(cpu -> expect(cpu, DIGEST + call % CELLS, call + 1, "digest"));
        }
        reader.add(cpu -> cpu.await(cpu.load(READY + call % CELLS) > chunk));
        reader.add(cpu -> expect(cpu, SLOT + position % SLOTS, position + 1, "chunk"));
    }

    private static void expect(Cpu cpu, int address, int expected, String what) {
        int value = cpu.load(address);
        cpu.check(value == expected, (value == 0 ? "zero " : "wrong ") + what);
    }

    /** The methods and registers have the names of their counterparts in {@code Board}. */
    private static final class Writer {
        private static final int CALLS_DONE_BY_ALL = 0;
        private static final int WRITABLE_UP_TO = 1;
        private static final int CLAIMED_UP_TO = 2;
        private static final int LEAST = 3;
        private static final int DONE = 4;
        private static final int GATHERED_IN_CALL = 5;

        private final Program program = new Program();
        private final Calls calls;
        private final Flaw flaw;
        private final int readers;

        Writer(Calls calls, Flaw flaw, int readers) {
            this.calls = calls;
            this.flaw = flaw;
            this.readers = readers;
        }

        Program program() {
            program.add(cpu -> cpu.set(WRITABLE_UP_TO, SLOTS));
            int lastStream = 0;
            for (int call = 0; call < calls.chunks.size(); call++) {
                if (calls.chunks.get(call) > 0) {
                    lastStream = calls.chunks.get(call);
                    publish(call);
                }
                claimWhileIdle(call, lastStream);
            }
            return program;
        }

        private void publish(int call) {
            program.repeatWhile(cpu -> !isCellFree(cpu, call), () -> gatherCalls(call));
            for (int chunk = 0; chunk < calls.chunks.get(call); chunk++) write(call, chunk);
            claimNextCell(call);
            // A block that travels in one piece claims slots at once.
            if (calls.chunks.get(call) == 1) program.when(Cpu::either, () -> claimNextSlot(call, 1));
        }

        private void write(int call, int chunk) {
            int position = calls.startOf(call) + chunk;
            int cell = call % CELLS;
            program.repeatWhile(cpu -> position >= cpu.get(WRITABLE_UP_TO), () -> gatherBytes(call));
            program.add(cpu -> {
                cpu.store(SLOT + position % SLOTS, position + 1);
                if (chunk > 0) {
                    cpu.storeRelease(READY + cell, chunk + 1);
                    return;
                }
                cpu.store(READY + cell, 1);
                cpu.store(DIGEST + cell, call + 1);
                if (flaw == Flaw.PLAIN_RELEASE_FLAG) {
                    cpu.store(RELEASE + cell, call + 1);
                } else {
                    cpu.storeRelease(RELEASE + cell, call + 1);
                }
            });
        }

        private void claimNextCell(int call) {
            int needed = flaw == Flaw.CELL_CLAIMED_UNCHECKED ? 0 : call + 2 - CELLS;
            int cell = (call + (flaw == Flaw.CELL_CLAIMED_ONE_TOO_FAR ? 2 : 1)) % CELLS;
            program.when(cpu -> cpu.get(CALLS_DONE_BY_ALL) < needed, () -> gatherCalls(call));
            program.add(cpu -> {
                if (cpu.get(CALLS_DONE_BY_ALL) >= needed) cpu.store(DIGEST + cell, 0);
            });
        }

        private void claimNextSlot(int call, int lastStream) {
            int streamEnd = calls.startOf(call + 1);
            program.add(cpu -> {
                int from = Math.max(cpu.get(CLAIMED_UP_TO), streamEnd);
                int room = cpu.get(WRITABLE_UP_TO) + (flaw == Flaw.SLOTS_CLAIMED_ONE_TOO_FAR ? 1 : 0);
                boolean claims = from < streamEnd + lastStream && (from < room || flaw == Flaw.SLOTS_CLAIMED_UNCHECKED);
                if (claims) cpu.store(SLOT + from % SLOTS, 0);
                cpu.set(CLAIMED_UP_TO, claims ? from + 1 : from);
            });
        }

        /** The writer may wait for any number of rounds, or for none. */
        private void claimWhileIdle(int call, int lastStream) {
            int wanted = calls.startOf(call + 1) + lastStream;
            program.repeatWhile(Cpu::either, () -> {
                program.when(
                        cpu -> cpu.get(CLAIMED_UP_TO) >= cpu.get(WRITABLE_UP_TO)
                                && cpu.get(CLAIMED_UP_TO) < wanted
                                && cpu.get(GATHERED_IN_CALL) == 0,
                        () -> gatherIfCellIsFree(call));
                claimNextSlot(call, lastStream);
            });
            program.add(cpu -> cpu.set(GATHERED_IN_CALL, 0));
        }

        private void gatherIfCellIsFree(int call) {
            program.when(cpu -> !isCellFree(cpu, call), () -> gatherCalls(call));
            program.when(cpu -> isCellFree(cpu, call) || flaw == Flaw.IDLE_GATHER_WITHOUT_A_FREE_CELL, () -> {
                program.add(cpu -> cpu.set(GATHERED_IN_CALL, 1));
                gatherBytes(call);
            });
        }

        private static boolean isCellFree(Cpu cpu, int call) {
            return cpu.get(CALLS_DONE_BY_ALL) >= call + 1 - CELLS;
        }

        private void gatherCalls(int call) {
            program.add(cpu -> cpu.set(LEAST, call + 1));
            for (int reader = 0; reader < readers; reader++) {
                int callsDone = GATHER + 2 * reader;
                program.add(cpu -> cpu.set(LEAST, Math.min(cpu.get(LEAST), cpu.load(callsDone))));
            }
            program.add(cpu -> cpu.set(CALLS_DONE_BY_ALL, take(cpu, LEAST)));
        }

        private void gatherBytes(int call) {
            program.add(cpu -> cpu.set(LEAST, calls.startOf(call + 1)));
            for (int reader = 0; reader < readers; reader++) {
                int callsDone = GATHER + 2 * reader;
                program.add(cpu -> cpu.set(DONE, cpu.load(callsDone)));
                program.add(cpu -> {
                    int done = take(cpu, DONE);
                    if (done > call) return;
                    // The ring of stream starts has one entry per cell, so a later call may have replaced this one.
                    int remembered = call - (call - done) % CELLS;
                    int needed = calls.startOf(remembered) + (done == call ? cpu.load(callsDone + 1) : 0);
                    cpu.set(LEAST, Math.min(cpu.get(LEAST), needed));
                });
            }
            program.add(cpu -> cpu.set(WRITABLE_UP_TO, take(cpu, LEAST) + SLOTS));
        }

        /** Clears a register at its last use, so that states which differ only in it count as one. */
        private static int take(Cpu cpu, int register) {
            int value = cpu.get(register);
            cpu.set(register, 0);
            return value;
        }
    }
}
