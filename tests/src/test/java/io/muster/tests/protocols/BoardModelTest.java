package io.muster.tests.protocols;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.protocols.Model.Action;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The cell and slot protocol of {@code Board} over all interleavings, on a board so small that both rings wrap. */
@Timeout(300)
class BoardModelTest {
    private static final int CELLS = 2;
    private static final int SLOTS = 2;

    /** The chunks of each call; the first two streams are longer than the slots. */
    private static final int[] CHUNKS = {3, 3, 1, 2};

    private static final int RELEASE = 0;
    private static final int READY = RELEASE + CELLS;
    private static final int SLOT = READY + CELLS;
    private static final int GATHER = SLOT + SLOTS;

    enum Flaw {
        NONE,
        PLAIN_RELEASE_FLAG,
        OFFSET_RESET_AFTER_COUNT
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void noReaderSeesAStaleChunkOrIsStuck(int readers) {
        assertThat(faults(Flaw.NONE, readers)).isEmpty();
    }

    @Test
    void theModelFindsMisplacedOrdering() {
        assertThat(faults(Flaw.PLAIN_RELEASE_FLAG, 1)).contains("wrong chunk");
        assertThat(faults(Flaw.OFFSET_RESET_AFTER_COUNT, 1)).isNotEmpty();
    }

    private static Set<String> faults(Flaw flaw, int readers) {
        List<Action> writer = new ArrayList<>();
        List<List<Action>> programs = new ArrayList<>(List.of(writer));
        IntStream.range(0, readers).forEach(reader -> programs.add(new ArrayList<>()));
        for (int call = 0; call < CHUNKS.length; call++) {
            for (int chunk = 0; chunk < CHUNKS[call]; chunk++) {
                for (int reader = 0; reader < readers; reader++) {
                    gather(writer, call, chunk, GATHER + 2 * reader);
                    read(programs.get(1 + reader), call, chunk, GATHER + 2 * reader, flaw);
                }
                write(writer, call, chunk, flaw);
            }
        }
        return Model.faultsOf(GATHER + 2 * readers, programs);
    }

    /** Reads a reader's count and then its offset, until they show that the cell and the slot are free. */
    private static void gather(List<Action> writer, int call, int chunk, int callsDone) {
        writer.add(cpu -> {
            cpu.register[0] = cpu.load(callsDone);
            cpu.await(cpu.register[0] >= call + 1 - CELLS);
        });
        writer.add(cpu -> {
            int done = cpu.register[0];
            int tail = startOf(done) + (done == call ? cpu.load(callsDone + 1) : 0);
            cpu.register[0] = 0;
            cpu.jump(startOf(call) + chunk < tail + SLOTS ? 1 : -1);
        });
    }

    private static void write(List<Action> writer, int call, int chunk, Flaw flaw) {
        int position = startOf(call) + chunk;
        writer.add(cpu -> {
            cpu.store(SLOT + position % SLOTS, position + 1);
            if (chunk > 0) {
                cpu.storeRelease(READY + call % CELLS, chunk + 1);
                return;
            }
            cpu.store(READY + call % CELLS, 1);
            if (flaw == Flaw.PLAIN_RELEASE_FLAG) {
                cpu.store(RELEASE + call % CELLS, call + 1);
            } else {
                cpu.storeRelease(RELEASE + call % CELLS, call + 1);
            }
        });
    }

    private static void read(List<Action> reader, int call, int chunk, int callsDone, Flaw flaw) {
        int position = startOf(call) + chunk;
        int offset = callsDone + 1;
        if (chunk == 0) {
            reader.add(cpu -> cpu.await(cpu.load(RELEASE + call % CELLS) == call + 1));
        }
        reader.add(cpu -> cpu.await(cpu.load(READY + call % CELLS) > chunk));
        reader.add(cpu -> {
            cpu.check(cpu.load(SLOT + position % SLOTS) == position + 1, "wrong chunk");
            if (chunk + 1 < CHUNKS[call]) {
                cpu.storeRelease(offset, chunk + 1);
            } else if (flaw == Flaw.OFFSET_RESET_AFTER_COUNT) {
                cpu.storeRelease(callsDone, call + 1);
                cpu.store(offset, 0);
            } else {
                cpu.store(offset, 0);
                cpu.storeRelease(callsDone, call + 1);
            }
        });
    }

    private static int startOf(int call) {
        return Arrays.stream(CHUNKS).limit(call).sum();
    }
}
