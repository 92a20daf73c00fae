package io.muster.tests.protocols;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;

/**
 * Explores every interleaving of small programs on a machine where stores wait in a buffer per thread, and may leave it
 * in any order that the releases among them allow. Loads run in program order, as acquire loads do.
 */
final class Model {
    /** The fault of a state from which the programs cannot end, whether they block or poll for ever. */
    static final String STUCK = "stuck";

    /** One atomic action, with at most one load that another thread's store can change. */
    interface Action {
        void run(Cpu cpu);
    }

    /** The code of one thread. A body is called once, to append its actions. */
    static final class Program {
        private final List<Action> actions = new ArrayList<>();

        void add(Action action) {
            actions.add(action);
        }

        void when(Predicate<Cpu> condition, Runnable body) {
            int test = actions.size();
            add(cpu -> {});
            body.run();
            int end = actions.size();
            actions.set(test, cpu -> cpu.counter = condition.test(cpu) ? test + 1 : end);
        }

        void repeatWhile(Predicate<Cpu> condition, Runnable body) {
            int test = actions.size();
            when(condition, () -> {
                body.run();
                add(cpu -> cpu.counter = test);
            });
        }
    }

    private record Store(int address, int value, boolean release) {}

    private record Core(int counter, List<Store> buffer, Words registers) {}

    private record State(Words memory, List<Core> cores) {
        /** Equal for equal states, and far smaller and quicker to hash. */
        String key() {
            StringBuilder key = new StringBuilder(128).append(memory.values);
            for (Core core : cores) {
                key.append((char) core.counter).append(core.registers.values).append((char) core.buffer.size());
                for (Store store : core.buffer) {
                    key.append((char) (2 * store.address + (store.release ? 1 : 0)))
                            .append((char) store.value);
                }
            }
            return key.toString();
        }
    }

    /** An immutable array of small numbers that are not negative. */
    private record Words(String values) {
        static Words zeros(int count) {
            return new Words("\0".repeat(count));
        }

        int get(int index) {
            return values.charAt(index);
        }

        Words with(int index, int value) {
            char[] copy = values.toCharArray();
            copy[index] = (char) value;
            return new Words(new String(copy));
        }
    }

    /** What an action works on: one thread's private view of a state. */
    static final class Cpu {
        private static final int REGISTERS = 6;

        private final State before;
        private final int thread;
        private final boolean choice;
        private final List<Store> buffer;
        private Words memory;
        private Words registers;
        private int counter;
        private boolean interacted;
        private boolean chose;
        private boolean blocked;
        private String violation;

        private Cpu(State before, int thread, boolean choice) {
            this.before = before;
            this.thread = thread;
            this.choice = choice;
            Core core = before.cores.get(thread);
            buffer = new ArrayList<>(core.buffer);
            memory = before.memory;
            registers = core.registers;
            counter = core.counter;
        }

        int get(int register) {
            return registers.get(register);
        }

        void set(int register, int value) {
            registers = registers.with(register, value);
        }

        int load(int address) {
            interacted = true;
            int value = memory.get(address);
            for (Store store : buffer) {
                if (store.address == address) value = store.value;
            }
            return value;
        }

        void store(int address, int value) {
            interacted = true;
            buffer.add(new Store(address, value, false));
        }

        void storeRelease(int address, int value) {
            interacted = true;
            buffer.add(new Store(address, value, true));
        }

        /** An atomic update, which is a full fence too. */
        void update(int address, IntUnaryOperator function) {
            fence();
            memory = memory.with(address, function.applyAsInt(memory.get(address)));
        }

        void fence() {
            await(buffer.isEmpty());
        }

        void fenceAll() {
            await(before.cores.stream().allMatch(core -> core.buffer.isEmpty()));
        }

        /** The action cannot run unless the condition holds. */
        void await(boolean condition) {
            interacted = true;
            blocked |= !condition;
        }

        /** Both answers are explored. An action may ask once. */
        boolean either() {
            interacted = true;
            chose = true;
            return choice;
        }

        void check(boolean condition, String otherwise) {
            if (!condition && violation == null) violation = otherwise;
        }

        private State after() {
            List<Core> cores = new ArrayList<>(before.cores);
            cores.set(thread, new Core(counter, buffer, registers));
            return new State(memory, cores);
        }
    }

    /** A state's place in the graph of all states. */
    private static final class Node {
        final List<Node> predecessors = new ArrayList<>(2);
        boolean canEnd;
    }

    private record Visit(State state, Node node) {}

    private final List<Program> programs;
    private final Map<String, Node> seen = new HashMap<>();
    private final Deque<Visit> open = new ArrayDeque<>();
    private final Deque<Node> ends = new ArrayDeque<>();
    private final Set<String> faults = new HashSet<>();

    /** Memory and registers start at zero. A model serves one search. */
    Model(int words, List<Program> programs) {
        this.programs = programs;
        Core idle = new Core(0, List.of(), Words.zeros(Cpu.REGISTERS));
        reach(new State(
                Words.zeros(words), programs.stream().map(program -> idle).toList()));
    }

    /** The checks that some interleaving fails first, and {@link #STUCK}. */
    Set<String> faults() {
        while (!open.isEmpty()) expand(open.pop());
        if (!canAlwaysEnd()) faults.add(STUCK);
        return faults;
    }

    /** As {@link #faults}, but stops once it has found this one. */
    Set<String> faultsUpTo(String fault) {
        while (!open.isEmpty() && !faults.contains(fault)) expand(open.pop());
        return faults.contains(fault) ? faults : faults();
    }

    private Node reach(State state) {
        return seen.computeIfAbsent(state.key(), key -> {
            Node node = new Node();
            open.push(new Visit(state, node));
            return node;
        });
    }

    private void expand(Visit visit) {
        boolean finished = true;
        for (int thread = 0; thread < programs.size(); thread++) {
            Core core = visit.state.cores.get(thread);
            if (core.counter < programs.get(thread).actions.size()) {
                finished = false;
                if (step(visit, thread, false).chose) step(visit, thread, true);
            }
            for (int index = 0; index < core.buffer.size(); index++) {
                if (mayLeave(core.buffer, index)) {
                    Cpu cpu = new Cpu(visit.state, thread, false);
                    Store store = cpu.buffer.remove(index);
                    cpu.memory = cpu.memory.with(store.address, store.value);
                    reach(cpu.after()).predecessors.add(visit.node);
                }
            }
        }
        if (finished) ends.add(visit.node);
    }

    /** No other thread can tell when an action on registers alone runs, so it shares a step with the next. */
    private Cpu step(Visit visit, int thread, boolean choice) {
        List<Action> actions = programs.get(thread).actions;
        Cpu cpu = new Cpu(visit.state, thread, choice);
        while (!cpu.interacted && cpu.counter < actions.size()) {
            actions.get(cpu.counter++).run(cpu);
        }
        if (cpu.blocked) return cpu;
        if (cpu.violation == null) {
            reach(cpu.after()).predecessors.add(visit.node);
        } else {
            faults.add(cpu.violation);
            ends.add(visit.node);
        }
        return cpu;
    }

    private static boolean mayLeave(List<Store> buffer, int index) {
        Store store = buffer.get(index);
        for (int older = 0; older < index; older++) {
            if (store.release || buffer.get(older).address == store.address) return false;
        }
        return true;
    }

    private boolean canAlwaysEnd() {
        while (!ends.isEmpty()) {
            Node node = ends.pop();
            if (!node.canEnd) {
                node.canEnd = true;
                ends.addAll(node.predecessors);
            }
        }
        return seen.values().stream().allMatch(node -> node.canEnd);
    }
}
