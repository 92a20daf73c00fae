package io.muster.tests.protocols;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.protocols.Model.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sleep and wake protocol of {@code Doorbells} over all interleavings, with sleeps that never time out. */
@Timeout(120)
class DoorbellModelTest {
    private static final int MESSAGES = 2;
    private static final int FLAG = 0;
    private static final int SLEEPERS = 1;
    private static final int DOORBELLS = 2;

    enum Fence {
        MEMBARRIER,
        IN_WRITER,
        NONE
    }

    @ParameterizedTest
    @CsvSource({"MEMBARRIER, 1", "MEMBARRIER, 2", "IN_WRITER, 1", "IN_WRITER, 2"})
    void noWakeUpIsLost(Fence fence, int readers) {
        assertThat(faults(fence, readers)).isEmpty();
    }

    @Test
    void oneIsLostWithoutStoreLoadOrdering() {
        assertThat(faults(Fence.NONE, 1)).containsExactly("stuck");
    }

    private static Set<String> faults(Fence fence, int readers) {
        List<List<Action>> programs = new ArrayList<>(List.of(writer(fence, readers)));
        IntStream.range(0, readers).forEach(reader -> programs.add(sleeper(fence, DOORBELLS + reader)));
        return Model.faultsOf(DOORBELLS + readers, programs);
    }

    private static List<Action> writer(Fence fence, int readers) {
        List<Action> program = new ArrayList<>();
        IntStream.rangeClosed(1, MESSAGES).forEach(message -> {
            program.add(cpu -> cpu.storeRelease(FLAG, message));
            if (fence == Fence.IN_WRITER) {
                program.add(Model.Cpu::fence);
            }
            program.add(cpu -> cpu.jump(cpu.load(SLEEPERS) == 0 ? 1 + 2 * readers : 1));
            IntStream.range(DOORBELLS, DOORBELLS + readers).forEach(doorbell -> {
                program.add(cpu -> cpu.jump(cpu.load(doorbell) == 0 ? 2 : 1));
                program.add(cpu -> cpu.update(doorbell, asleep -> 0));
            });
        });
        return program;
    }

    private static List<Action> sleeper(Fence fence, int doorbell) {
        return IntStream.rangeClosed(1, MESSAGES)
                .boxed()
                .flatMap(message -> Stream.<Action>of(
                        cpu -> cpu.jump(cpu.load(FLAG) >= message ? 9 : 1),
                        cpu -> cpu.update(doorbell, awake -> 1),
                        cpu -> cpu.update(SLEEPERS, count -> count + 1),
                        fence == Fence.MEMBARRIER ? Model.Cpu::fenceAll : Model.Cpu::fence,
                        cpu -> cpu.jump(cpu.load(FLAG) >= message ? 2 : 1),
                        cpu -> cpu.await(cpu.load(doorbell) == 0),
                        cpu -> cpu.update(doorbell, asleep -> 0),
                        cpu -> cpu.update(SLEEPERS, count -> count - 1),
                        cpu -> cpu.jump(-8)))
                .toList();
    }
}
