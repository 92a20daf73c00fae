package io.muster.tests.protocols;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.protocols.Model.Cpu;
import io.muster.tests.protocols.Model.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The sleep and wake protocol of {@code Doorbells} and {@code IdleStrategy} over all interleavings, with sleeps that
 * never time out. A sleeper needs each message from all writers, and awaits only the first writer that is late.
 */
@Timeout(120)
class DoorbellModelTest {
    private static final int MESSAGES = 2;
    private static final int MOST_RANKS = 2;

    private static final int SLEEPER_COUNT = 0;
    private static final int FLAG = SLEEPER_COUNT + MOST_RANKS;
    private static final int DOORBELL = FLAG + MOST_RANKS;
    private static final int SLEEPERS = DOORBELL + MOST_RANKS;

    private static final int AWAKE = 0;
    private static final int ASLEEP = 1;

    /** A sleeper's registers: the bit of the writer that its last poll missed, and the bit it has announced, or 0. */
    private static final int LATE = 0;

    private static final int ANNOUNCED = 1;

    enum Fence {
        MEMBARRIER,
        IN_WRITER,
        NONE
    }

    enum Flaw {
        NONE,
        BIT_AFTER_THE_FENCE,
        CHANGE_IGNORED
    }

    @ParameterizedTest
    @CsvSource({
        "MEMBARRIER, 1, 1",
        "MEMBARRIER, 1, 2",
        "MEMBARRIER, 2, 1",
        "IN_WRITER, 1, 1",
        "IN_WRITER, 1, 2",
        "IN_WRITER, 2, 1"
    })
    void noWakeUpIsLost(Fence fence, int writers, int sleepers) {
        assertThat(faults(fence, Flaw.NONE, writers, sleepers)).isEmpty();
    }

    @Test
    void oneIsLostWithoutStoreLoadOrdering() {
        assertThat(faults(Fence.NONE, Flaw.NONE, 1, 1)).containsExactly(Model.STUCK);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void oneIsLostIfAWriterCanMissTheSleepersBit(Flaw flaw) {
        assertThat(faults(Fence.MEMBARRIER, flaw, 2, 1)).containsExactly(Model.STUCK);
    }

    private static Set<String> faults(Fence fence, Flaw flaw, int writers, int sleepers) {
        List<Program> programs = new ArrayList<>();
        for (int writer = 0; writer < writers; writer++) programs.add(writer(fence, writer, sleepers));
        for (int index = 0; index < sleepers; index++) programs.add(new Sleeper(fence, flaw, index).program(writers));
        return new Model(SLEEPERS + MOST_RANKS, programs).faults();
    }

    private static Program writer(Fence fence, int writer, int sleepers) {
        Program program = new Program();
        for (int sent = 0; sent < MESSAGES; sent++) {
            int message = sent + 1;
            program.add(cpu -> cpu.storeRelease(FLAG + writer, message));
            if (fence == Fence.IN_WRITER) program.add(Cpu::fence);
            program.when(cpu -> cpu.load(SLEEPER_COUNT + writer) != 0, () -> {
                for (int sleeper = 0; sleeper < sleepers; sleeper++) wakeIfAwaiting(program, writer, sleeper);
            });
        }
        return program;
    }

    private static void wakeIfAwaiting(Program program, int writer, int sleeper) {
        Runnable wake = () -> program.add(cpu -> cpu.update(DOORBELL + sleeper, bell -> AWAKE));
        program.when(
                cpu -> (cpu.load(SLEEPERS + writer) & (1 << sleeper)) != 0,
                () -> program.when(cpu -> cpu.load(DOORBELL + sleeper) == ASLEEP, wake));
    }

    private static final class Sleeper {
        private final Program program = new Program();
        private final Fence fence;
        private final Flaw flaw;
        private final int index;

        Sleeper(Fence fence, Flaw flaw, int index) {
            this.fence = fence;
            this.flaw = flaw;
            this.index = index;
        }

        Program program(int writers) {
            for (int received = 0; received < MESSAGES; received++) {
                int message = received + 1;
                poll(message, writers);
                program.repeatWhile(cpu -> cpu.get(LATE) != 0, () -> {
                    idle();
                    poll(message, writers);
                });
                program.when(cpu -> cpu.get(ANNOUNCED) != 0, this::finishSleep);
            }
            return program;
        }

        /** Turning from one writer to the next moves nothing, so an announcement outlasts it. */
        private void poll(int message, int writers) {
            program.add(cpu -> cpu.set(LATE, 0));
            for (int next = 0; next < writers; next++) {
                int writer = next;
                program.add(cpu -> {
                    if (cpu.get(LATE) == 0 && cpu.load(FLAG + writer) < message) cpu.set(LATE, 1 << writer);
                });
            }
        }

        /** Does one of three things. Each clears LATE, which skips the others. */
        private void idle() {
            turn(cpu -> cpu.get(ANNOUNCED) == 0, this::prepareToSleep);
            turn(cpu -> cpu.get(ANNOUNCED) == cpu.get(LATE) || flaw == Flaw.CHANGE_IGNORED, () -> {
                program.add(cpu -> cpu.await(cpu.load(DOORBELL + index) == AWAKE));
                finishSleep();
            });
            turn(cpu -> true, this::finishSleep);
        }

        private void turn(Predicate<Cpu> condition, Runnable body) {
            program.when(cpu -> cpu.get(LATE) != 0 && condition.test(cpu), () -> {
                body.run();
                program.add(cpu -> cpu.set(LATE, 0));
            });
        }

        private void addBit(int sign) {
            program.add(cpu -> cpu.update(SLEEPERS + announcedWriter(cpu), bits -> bits + (sign << index)));
        }

        private static int announcedWriter(Cpu cpu) {
            return Integer.numberOfTrailingZeros(cpu.get(ANNOUNCED));
        }

        private void prepareToSleep() {
            program.add(cpu -> {
                cpu.set(ANNOUNCED, cpu.get(LATE));
                cpu.update(DOORBELL + index, bell -> ASLEEP);
            });
            if (flaw != Flaw.BIT_AFTER_THE_FENCE) addBit(1);
            program.add(cpu -> cpu.update(SLEEPER_COUNT + announcedWriter(cpu), count -> count + 1));
            program.add(fence == Fence.MEMBARRIER ? Cpu::fenceAll : Cpu::fence);
            if (flaw == Flaw.BIT_AFTER_THE_FENCE) addBit(1);
        }

        private void finishSleep() {
            program.add(cpu -> cpu.update(DOORBELL + index, bell -> AWAKE));
            addBit(-1);
            program.add(cpu -> {
                cpu.update(SLEEPER_COUNT + announcedWriter(cpu), count -> count - 1);
                cpu.set(ANNOUNCED, 0);
            });
        }
    }
}
