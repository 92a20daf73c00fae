package io.muster.tests.protocols;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.protocols.Model.Cpu;
import io.muster.tests.protocols.Model.Program;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The biased {@code Gate} over all interleavings. Each holder adds one to a plain counter, so an update is lost if two
 * are inside at once or if one misses what the last wrote.
 *
 * <p>A scenario has a word per thread, the biased one first, and a letter per call: {@code a} for {@code acquire},
 * {@code e} for {@code enter}, which may be granted a bias, and {@code d} for {@code defer}, which may give up.
 */
@Timeout(120)
class GateModelTest {
    private static final String LOST_UPDATE = "a lost update";
    private static final String REACHED = "reached";
    private static final int MOST_BIASES = 5;

    private static final int LOCK = 0;
    private static final int LOCKED = 1;
    private static final int BIAS = 2;
    private static final int COUNTER = 3;
    private static final int ALL_ENTRIES = 4;
    private static final int FINISHED = 5;
    private static final int THREAD = 6;
    private static final int INSIDE = THREAD + MOST_BIASES;
    private static final int REVOKED = INSIDE + MOST_BIASES;

    /** Memory starts at zero, which makes this the bias of thread 0. */
    private static final int FIRST_BIAS = 0;

    private static final int NOBODY = 1;

    /** Registers. */
    private static final int SEEN_BIAS = 0;

    private static final int STAGE = 1;
    private static final int VALUE = 2;
    private static final int ENTRIES = 3;

    /** The stages of a call. */
    private static final int OUTSIDE = 0;

    private static final int TRYING = 1;
    private static final int HOLDING = 2;

    enum Flaw {
        NONE,
        NO_MEMBARRIER,
        NO_RELEASE_OF_THE_BIAS,
        NO_RELEASE_OF_THE_LOCK,
        BIAS_REUSED,
        BIAS_DROPPED_ON_GIVING_UP
    }

    enum Landmark {
        BIASED_ENTRY,
        BIASED_THREAD_TURNED_BACK,
        REVOCATION_GIVEN_UP,
        REVOCATION_TAKEN_OVER,
        ENTRY_BY_A_NEW_BIAS
    }

    @ParameterizedTest
    @ValueSource(strings = {"aa dea", "ea ea", "aa d a", "a e a"})
    void eachHolderIsAloneAndSeesWhatTheLastWrote(String scenario) {
        assertThat(model(scenario, Flaw.NONE, null).faults()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void theModelTakesEveryPath(Landmark landmark) {
        assertThat(model("aa dea", Flaw.NONE, landmark).faultsUpTo(REACHED)).containsExactly(REACHED);
    }

    @ParameterizedTest
    @CsvSource({
        "NO_MEMBARRIER, a a",
        "NO_RELEASE_OF_THE_BIAS, a a",
        "NO_RELEASE_OF_THE_LOCK, a a",
        "BIAS_REUSED, a e",
        "BIAS_DROPPED_ON_GIVING_UP, a da"
    })
    void aFlawLosesAnUpdate(Flaw flaw, String scenario) {
        assertThat(model(scenario, flaw, null).faultsUpTo(LOST_UPDATE)).contains(LOST_UPDATE);
    }

    private static Model model(String scenario, Flaw flaw, Landmark sought) {
        String[] threads = scenario.split(" ");
        List<Program> programs = new ArrayList<>();
        int newBias = NOBODY + 1;
        for (int thread = 0; thread < threads.length; thread++) {
            Caller caller = new Caller(thread, flaw, sought);
            for (char call : threads[thread].toCharArray()) {
                caller.call(call == 'd', call == 'e' ? newBias++ : NOBODY);
            }
            programs.add(caller.finish(threads.length));
        }
        assertThat(newBias).isLessThanOrEqualTo(MOST_BIASES);
        return new Model(REVOKED + MOST_BIASES, programs);
    }

    private static final class Caller {
        private final Program program = new Program();
        private final int self;
        private final Flaw flaw;
        private final Landmark sought;

        Caller(int self, Flaw flaw, Landmark sought) {
            this.self = self;
            this.flaw = flaw;
            this.sought = sought;
        }

        void call(boolean mayGiveUp, int newBias) {
            tryBias();
            at(OUTSIDE, () -> {
                tryLock(mayGiveUp);
                if (newBias != NOBODY) at(HOLDING, () -> program.when(Cpu::either, () -> grant(newBias)));
            });
            at(HOLDING, () -> {
                program.add(cpu -> cpu.set(VALUE, cpu.load(COUNTER)));
                program.add(cpu -> {
                    cpu.store(COUNTER, cpu.get(VALUE) + 1);
                    cpu.set(VALUE, 0);
                    cpu.set(ENTRIES, cpu.get(ENTRIES) + 1);
                });
                unlock();
            });
        }

        /** The last thread to finish does the sum. */
        Program finish(int threads) {
            program.add(cpu -> {
                cpu.update(ALL_ENTRIES, sum -> sum + cpu.get(ENTRIES));
                cpu.update(FINISHED, count -> count + 1);
                cpu.check(cpu.load(FINISHED) < threads || cpu.load(COUNTER) == cpu.load(ALL_ENTRIES), LOST_UPDATE);
            });
            return program;
        }

        private void tryBias() {
            program.add(cpu -> cpu.set(SEEN_BIAS, cpu.load(BIAS)));
            program.when(this::isOwnAndUnused, () -> {
                program.add(cpu -> cpu.store(INSIDE + cpu.get(SEEN_BIAS), 1));
                program.add(cpu -> cpu.set(STAGE, cpu.load(REVOKED + cpu.get(SEEN_BIAS)) == 0 ? HOLDING : OUTSIDE));
                program.add(cpu -> {
                    if (cpu.get(STAGE) == HOLDING) {
                        pass(
                                cpu,
                                cpu.get(SEEN_BIAS) == FIRST_BIAS
                                        ? Landmark.BIASED_ENTRY
                                        : Landmark.ENTRY_BY_A_NEW_BIAS);
                    } else {
                        pass(cpu, Landmark.BIASED_THREAD_TURNED_BACK);
                        cpu.store(INSIDE + cpu.get(SEEN_BIAS), 0);
                    }
                });
            });
            forgetBias();
        }

        /** One action will do: the thread is final, and only that thread writes the flag. */
        private boolean isOwnAndUnused(Cpu cpu) {
            int bias = cpu.get(SEEN_BIAS);
            return bias != NOBODY && cpu.load(THREAD + bias) == self && cpu.load(INSIDE + bias) == 0;
        }

        private void tryLock(boolean mayGiveUp) {
            program.add(cpu -> {
                boolean free = cpu.load(LOCK) == 0;
                cpu.await(free || mayGiveUp);
                if (free) {
                    cpu.update(LOCK, word -> 1);
                    cpu.set(STAGE, TRYING);
                }
            });
            at(TRYING, () -> {
                program.add(cpu -> cpu.set(SEEN_BIAS, cpu.load(BIAS)));
                program.when(cpu -> cpu.get(SEEN_BIAS) != NOBODY, () -> revoke(mayGiveUp));
                forgetBias();
            });
            at(
                    TRYING,
                    () -> program.add(cpu -> {
                        cpu.store(LOCKED, 1);
                        cpu.set(STAGE, HOLDING);
                    }));
        }

        private void revoke(boolean mayGiveUp) {
            program.add(cpu -> {
                if (sought != null && cpu.load(REVOKED + cpu.get(SEEN_BIAS)) != 0) {
                    pass(cpu, Landmark.REVOCATION_TAKEN_OVER);
                }
            });
            program.when(cpu -> cpu.load(REVOKED + cpu.get(SEEN_BIAS)) == 0, () -> {
                program.add(cpu -> storeVolatile(cpu, REVOKED + cpu.get(SEEN_BIAS), 1));
                if (flaw != Flaw.NO_MEMBARRIER) program.add(Cpu::fenceAll);
            });
            program.add(cpu -> {
                boolean inside = cpu.load(INSIDE + cpu.get(SEEN_BIAS)) != 0;
                cpu.await(!inside || mayGiveUp);
                if (inside) cpu.set(STAGE, OUTSIDE);
            });
            program.add(cpu -> {
                if (cpu.get(STAGE) == TRYING || flaw == Flaw.BIAS_DROPPED_ON_GIVING_UP) {
                    storeVolatile(cpu, BIAS, NOBODY);
                }
            });
            at(
                    OUTSIDE,
                    () -> program.add(cpu -> {
                        pass(cpu, Landmark.REVOCATION_GIVEN_UP);
                        storeVolatile(cpu, LOCK, 0);
                    }));
        }

        private void grant(int newBias) {
            int bias = flaw == Flaw.BIAS_REUSED ? FIRST_BIAS : newBias;
            program.add(cpu -> {
                cpu.store(THREAD + bias, self);
                cpu.store(INSIDE + bias, 1);
                if (flaw == Flaw.BIAS_REUSED) cpu.store(REVOKED + bias, 0);
            });
            program.add(cpu -> storeVolatile(cpu, BIAS, bias));
            program.add(cpu -> cpu.store(LOCKED, 0));
            program.add(cpu -> storeVolatile(cpu, LOCK, 0));
        }

        /** As in the code, the shared fields tell which way the thread came in. */
        private void unlock() {
            program.when(
                    cpu -> cpu.load(LOCKED) != 0,
                    () -> program.add(cpu -> {
                        cpu.store(LOCKED, 0);
                        leave(cpu, LOCK, flaw != Flaw.NO_RELEASE_OF_THE_LOCK);
                    }));
            at(
                    HOLDING,
                    () -> program.add(cpu -> leave(cpu, INSIDE + cpu.load(BIAS), flaw != Flaw.NO_RELEASE_OF_THE_BIAS)));
        }

        private static void leave(Cpu cpu, int address, boolean release) {
            if (release) {
                cpu.storeRelease(address, 0);
            } else {
                cpu.store(address, 0);
            }
            cpu.set(STAGE, OUTSIDE);
        }

        private static void storeVolatile(Cpu cpu, int address, int value) {
            cpu.update(address, old -> value);
        }

        /** A dead register would tell equal states apart. */
        private void forgetBias() {
            program.add(cpu -> cpu.set(SEEN_BIAS, 0));
        }

        private void at(int stage, Runnable body) {
            program.when(cpu -> cpu.get(STAGE) == stage, body);
        }

        private void pass(Cpu cpu, Landmark landmark) {
            cpu.check(landmark != sought, REACHED);
        }
    }
}
