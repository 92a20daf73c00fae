package io.muster.tests.protocols;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.tests.protocols.Model.Cpu;
import io.muster.tests.protocols.Model.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * {@code Driver}, {@code Waiters} and {@code IdleStrategy} over all interleavings, with sleeps and parks that never
 * time out. The gate is a plain lock and stores are seen at once: the gate's and the doorbells' models cover the rest.
 *
 * <p>Each operation needs one message, from a rank of its own. A message may be held back until the one before it has
 * had its effect, or it would make up for a lost wake-up. Threads start in any order, so one order of messages will do.
 */
@Timeout(120)
class HandOverModelTest {
    private static final int MOST_WAITERS = 3;

    /** The operation that nobody waits for. The others have their thread's number. */
    private static final int REQUEST = MOST_WAITERS;

    private static final int GATE = 0;
    private static final int BELL = 1;

    /** A thread's number plus one, or 0. */
    private static final int DRIVER = 2;

    /** The same for each waiter, in digits of two bits, with the oldest in the lowest. */
    private static final int QUEUE = 3;

    /** Flags: {@code sleepAnnounced}, {@code lastMoves != moves} and {@code endsAtLastLook != ends}. */
    private static final int ANNOUNCED = 4;

    private static final int MOVED = 5;
    private static final int ENDED = 6;

    /** Sets, with a bit per operation or thread. */
    private static final int IN_FLIGHT = 7;

    private static final int ARRIVED = 8;
    private static final int DONE = 9;
    private static final int RETURNED = 10;
    private static final int AWAITED = 11;
    private static final int PERMITS = 12;
    private static final int WORDS = 13;

    private static final int AWAKE = 0;
    private static final int ASLEEP = 1;

    /** A register: whether the thread has more to do in the step that it is in. */
    private static final int PENDING = 0;

    /** What a thread that never waits does. */
    enum Outsider {
        ABSENT,
        ENDS_AN_OPERATION,
        STARTS_AN_OPERATION
    }

    enum Flaw {
        NONE,
        NO_HAND_OVER,
        NO_UNPARK_OF_THE_NEW_DRIVER,
        NO_UNPARK_OF_AN_ENDED_WAITER,
        NO_ALERT_ON_LEAVING,
        NO_ALERT_BEFORE_PARKING,
        /** The alert's poll may end the thread's own operation, and a thread does not unpark itself. */
        NO_LOOK_BETWEEN_ALERT_AND_PARK
    }

    @ParameterizedTest
    @CsvSource({"2, ABSENT", "2, ENDS_AN_OPERATION", "2, STARTS_AN_OPERATION", "3, ABSENT"})
    void everyWaitEnds(int waiters, Outsider outsider) {
        assertThat(faults(waiters, outsider, Flaw.NONE)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "NO_HAND_OVER, 2, ABSENT",
        "NO_UNPARK_OF_THE_NEW_DRIVER, 2, ABSENT",
        "NO_UNPARK_OF_AN_ENDED_WAITER, 2, ABSENT",
        "NO_ALERT_ON_LEAVING, 1, ENDS_AN_OPERATION",
        "NO_ALERT_ON_LEAVING, 1, STARTS_AN_OPERATION",
        "NO_ALERT_BEFORE_PARKING, 2, ABSENT",
        "NO_LOOK_BETWEEN_ALERT_AND_PARK, 2, ABSENT"
    })
    void aFlawLeavesAThreadWaiting(Flaw flaw, int waiters, Outsider outsider) {
        assertThat(faults(waiters, outsider, flaw)).containsExactly(Model.STUCK);
    }

    private static Set<String> faults(int waiters, Outsider outsider, Flaw flaw) {
        List<Program> programs = new ArrayList<>();
        for (int thread = 0; thread < waiters; thread++) programs.add(new Caller(thread, flaw).waiter());
        if (outsider != Outsider.ABSENT) programs.add(new Caller(REQUEST, flaw).outsider(outsider));
        programs.add(peers(waiters, outsider));
        return new Model(WORDS, programs).faults();
    }

    private static Program peers(int waiters, Outsider outsider) {
        Program program = new Program();
        if (outsider == Outsider.STARTS_AN_OPERATION) {
            send(program, REQUEST);
            mayAwait(program, DONE, REQUEST);
        }
        for (int operation = 0; operation < waiters; operation++) {
            if (operation > 0) mayAwait(program, RETURNED, operation - 1);
            if (operation > 0 || outsider != Outsider.ENDS_AN_OPERATION) send(program, operation);
        }
        return program;
    }

    private static void send(Program program, int operation) {
        program.add(cpu -> include(cpu, ARRIVED, operation));
        program.when(
                cpu -> cpu.load(BELL) == ASLEEP,
                () -> program.when(
                        cpu -> has(cpu, AWAITED, operation), () -> program.add(cpu -> put(cpu, BELL, AWAKE))));
    }

    private static void mayAwait(Program program, int set, int member) {
        program.when(Cpu::either, () -> program.add(cpu -> cpu.await(has(cpu, set, member))));
    }

    private static boolean has(Cpu cpu, int set, int member) {
        return (cpu.load(set) & (1 << member)) != 0;
    }

    private static void include(Cpu cpu, int set, int member) {
        cpu.update(set, bits -> bits | (1 << member));
    }

    private static void put(Cpu cpu, int address, int value) {
        cpu.update(address, old -> value);
    }

    /** What only the gate's holder can see shares an action with its neighbour, which keeps the states few. */
    private static final class Caller {
        private final Program program = new Program();
        private final int self;
        private final Flaw flaw;

        Caller(int self, Flaw flaw) {
            this.self = self;
            this.flaw = flaw;
        }

        Program waiter() {
            program.add(cpu -> {
                acquire(cpu);
                include(cpu, IN_FLIGHT, self);
                advance(cpu);
            });
            program.when(cpu -> !has(cpu, DONE, self), this::await);
            leave();
            return program;
        }

        Program outsider(Outsider outsider) {
            program.add(cpu -> {
                acquire(cpu);
                if (outsider == Outsider.STARTS_AN_OPERATION) {
                    include(cpu, IN_FLIGHT, REQUEST);
                } else {
                    // A send to the own rank, which rings nobody.
                    include(cpu, ARRIVED, 0);
                    advance(cpu);
                }
            });
            leave();
            return program;
        }

        private void await() {
            program.add(cpu -> {
                cpu.update(QUEUE, queue -> append(queue, self + 1));
                if (cpu.load(DRIVER) == 0) appoint(cpu);
                if (drives(cpu)) poll(cpu);
            });
            program.repeatWhile(cpu -> !has(cpu, DONE, self), () -> {
                program.when(this::drives, this::idle);
                program.when(cpu -> !drives(cpu), () -> {
                    if (flaw != Flaw.NO_ALERT_BEFORE_PARKING) alertDriver();
                    program.when(
                            cpu -> !has(cpu, DONE, self) || flaw == Flaw.NO_LOOK_BETWEEN_ALERT_AND_PARK, this::park);
                });
                program.add(cpu -> {
                    if (drives(cpu)) poll(cpu);
                });
            });
            program.add(cpu -> {
                cpu.update(QUEUE, queue -> remove(queue, self + 1));
                if (drives(cpu)) resign(cpu);
            });
        }

        /** Any turn may be a pause, which stands for all counts of spins and yields. */
        private void idle() {
            program.add(cpu -> {
                boolean moved = cpu.load(MOVED) != 0;
                if (moved) finishSleep(cpu);
                cpu.set(PENDING, moved || cpu.either() ? 0 : 1);
            });
            program.when(cpu -> cpu.get(PENDING) == 0, () -> {
                program.add(Caller::release);
                program.add(Caller::resume);
            });
            program.when(cpu -> cpu.get(PENDING) != 0 && cpu.load(ANNOUNCED) == 0, () -> {
                program.add(cpu -> {
                    advance(cpu);
                    put(cpu, AWAITED, cpu.load(IN_FLIGHT));
                });
                program.add(cpu -> {
                    put(cpu, BELL, ASLEEP);
                    put(cpu, ANNOUNCED, 1);
                    cpu.set(PENDING, 0);
                });
            });
            program.when(cpu -> cpu.get(PENDING) != 0, () -> {
                program.when(cpu -> cpu.load(AWAITED) == cpu.load(IN_FLIGHT), () -> {
                    program.add(Caller::release);
                    program.add(cpu -> cpu.await(cpu.load(BELL) == AWAKE));
                    program.add(Caller::resume);
                });
                program.add(cpu -> {
                    finishSleep(cpu);
                    cpu.set(PENDING, 0);
                });
            });
        }

        private void park() {
            program.add(Caller::release);
            program.add(cpu -> {
                cpu.await(has(cpu, PERMITS, self));
                cpu.update(PERMITS, bits -> bits & ~(1 << self));
            });
            program.add(Caller::acquire);
        }

        private void leave() {
            if (flaw != Flaw.NO_ALERT_ON_LEAVING) alertDriver();
            program.add(cpu -> {
                release(cpu);
                include(cpu, RETURNED, self);
            });
        }

        private void alertDriver() {
            program.add(cpu -> {
                if (cpu.load(DRIVER) == 0 || cpu.load(ANNOUNCED) == 0) return;
                boolean moved = poll(cpu);
                boolean willBeRung = (cpu.load(IN_FLIGHT) & ~cpu.load(AWAITED)) == 0;
                cpu.set(PENDING, moved || has(cpu, DONE, cpu.load(DRIVER) - 1) || !willBeRung ? 1 : 0);
            });
            program.when(
                    cpu -> cpu.get(PENDING) != 0,
                    () -> program.add(cpu -> {
                        put(cpu, BELL, AWAKE);
                        cpu.set(PENDING, 0);
                    }));
        }

        private boolean drives(Cpu cpu) {
            return cpu.load(DRIVER) == self + 1;
        }

        private void resign(Cpu cpu) {
            put(cpu, DRIVER, 0);
            finishSleep(cpu);
            if (cpu.load(QUEUE) != 0 && flaw != Flaw.NO_HAND_OVER) appoint(cpu);
        }

        private void appoint(Cpu cpu) {
            int oldest = cpu.load(QUEUE) % 4;
            put(cpu, DRIVER, oldest);
            if (flaw != Flaw.NO_UNPARK_OF_THE_NEW_DRIVER) unparkOther(cpu, oldest - 1);
        }

        /** As {@code Driver.poll}; true if it moved anything. */
        private boolean poll(Cpu cpu) {
            boolean moved = advance(cpu);
            if (cpu.load(ENDED) != 0 && flaw != Flaw.NO_UNPARK_OF_AN_ENDED_WAITER) {
                for (int queue = cpu.load(QUEUE); queue != 0; queue /= 4) {
                    if (has(cpu, DONE, queue % 4 - 1)) unparkOther(cpu, queue % 4 - 1);
                }
            }
            put(cpu, ENDED, 0);
            return moved;
        }

        private void unparkOther(Cpu cpu, int thread) {
            if (thread != self) include(cpu, PERMITS, thread);
        }

        /** As {@code Poller.poll}, which tells no waiter. */
        private static boolean advance(Cpu cpu) {
            int ending = cpu.load(ARRIVED) & cpu.load(IN_FLIGHT);
            if (ending == 0) return false;
            cpu.update(IN_FLIGHT, bits -> bits & ~ending);
            cpu.update(DONE, bits -> bits | ending);
            put(cpu, MOVED, 1);
            put(cpu, ENDED, 1);
            return true;
        }

        private static void finishSleep(Cpu cpu) {
            put(cpu, ANNOUNCED, 0);
            put(cpu, BELL, AWAKE);
        }

        private static void resume(Cpu cpu) {
            acquire(cpu);
            put(cpu, MOVED, 0);
        }

        private static void acquire(Cpu cpu) {
            cpu.await(cpu.load(GATE) == 0);
            put(cpu, GATE, 1);
        }

        private static void release(Cpu cpu) {
            put(cpu, GATE, 0);
        }

        private static int append(int queue, int digit) {
            return queue == 0 ? digit : queue % 4 + 4 * append(queue / 4, digit);
        }

        private static int remove(int queue, int digit) {
            return queue % 4 == digit ? queue / 4 : queue % 4 + 4 * remove(queue / 4, digit);
        }
    }
}
