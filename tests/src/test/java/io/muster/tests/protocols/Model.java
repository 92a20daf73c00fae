package io.muster.tests.protocols;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/**
 * Explores every interleaving of small programs on a machine where stores wait in a buffer per thread, and may leave it
 * in any order that the releases among them allow. Loads run in program order, as acquire loads do.
 */
final class Model {
    /** One atomic action. It moves on to the next unless it jumps. */
    interface Action {
        void run(Cpu cpu);
    }

    private record Store(int address, int value, boolean release) {}

    /** A thread's program counter and registers, and its buffered stores. */
    private record Core(List<Integer> registers, List<Store> buffer) {}

    private record State(List<Integer> memory, List<Core> cores) {}

    /** What an action works on: a private copy of one state. */
    static final class Cpu {
        static final int REGISTERS = 4;

        final int[] register;
        private final List<Integer> memory;
        private final List<List<Store>> buffers = new ArrayList<>();
        private final List<Store> buffer;
        private boolean blocked;
        private String violation;

        private Cpu(State state, int thread) {
            memory = new ArrayList<>(state.memory);
            state.cores.forEach(core -> buffers.add(new ArrayList<>(core.buffer)));
            buffer = buffers.get(thread);
            register = state.cores.get(thread).registers.stream()
                    .mapToInt(Integer::intValue)
                    .toArray();
        }

        int load(int address) {
            return buffer.stream()
                    .filter(store -> store.address == address)
                    .map(Store::value)
                    .reduce(memory.get(address), (older, newer) -> newer);
        }

        void store(int address, int value) {
            buffer.add(new Store(address, value, false));
        }

        void storeRelease(int address, int value) {
            buffer.add(new Store(address, value, true));
        }

        /** An atomic update, which is a full fence too. */
        void update(int address, IntUnaryOperator function) {
            fence();
            memory.set(address, function.applyAsInt(memory.get(address)));
        }

        void fence() {
            await(buffer.isEmpty());
        }

        void fenceAll() {
            await(buffers.stream().allMatch(List::isEmpty));
        }

        /** The action cannot run unless the condition holds. */
        void await(boolean condition) {
            blocked |= !condition;
        }

        void jump(int actionsAhead) {
            register[REGISTERS] += actionsAhead - 1;
        }

        void check(boolean condition, String otherwise) {
            violation = condition ? violation : otherwise;
        }
    }

    private final List<List<Action>> programs;
    private final Set<State> seen = new HashSet<>();
    private final Set<String> faults = new HashSet<>();

    private Model(List<List<Action>> programs) {
        this.programs = programs;
    }

    /** The checks that some interleaving fails, and "stuck" if one ends with a thread that cannot go on. */
    static Set<String> faultsOf(int words, List<List<Action>> programs) {
        Model model = new Model(programs);
        Core idle = new Core(Collections.nCopies(Cpu.REGISTERS + 1, 0), List.of());
        Deque<State> open = new ArrayDeque<>();
        open.add(new State(Collections.nCopies(words, 0), Collections.nCopies(programs.size(), idle)));
        while (!open.isEmpty()) {
            model.successors(open.pop()).stream().filter(model.seen::add).forEach(open::push);
        }
        return model.faults;
    }

    private List<State> successors(State state) {
        List<State> next = new ArrayList<>();
        boolean unfinished = false;
        for (int thread = 0; thread < programs.size(); thread++) {
            Core core = state.cores.get(thread);
            int counter = core.registers.get(Cpu.REGISTERS);
            if (counter < programs.get(thread).size()) {
                unfinished = true;
                Cpu cpu = new Cpu(state, thread);
                cpu.register[Cpu.REGISTERS]++;
                programs.get(thread).get(counter).run(cpu);
                if (!cpu.blocked) {
                    Optional.ofNullable(cpu.violation).ifPresent(faults::add);
                    next.add(after(state, thread, cpu));
                }
            }
            for (int index = 0; index < core.buffer.size(); index++) {
                Store store = core.buffer.get(index);
                if (core.buffer.stream()
                        .limit(index)
                        .noneMatch(older -> store.release || older.address == store.address)) {
                    Cpu cpu = new Cpu(state, thread);
                    cpu.buffer.remove(index);
                    cpu.memory.set(store.address, store.value);
                    next.add(after(state, thread, cpu));
                }
            }
        }
        if (unfinished && next.isEmpty()) {
            faults.add("stuck");
        }
        return next;
    }

    private static State after(State state, int thread, Cpu cpu) {
        List<Core> cores = new ArrayList<>(state.cores);
        cores.set(thread, new Core(Arrays.stream(cpu.register).boxed().toList(), cpu.buffer));
        return new State(cpu.memory, cores);
    }
}
