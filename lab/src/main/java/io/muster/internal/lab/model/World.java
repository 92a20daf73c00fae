package io.muster.internal.lab.model;

import io.muster.internal.os.IoVec;
import io.muster.internal.plan.Chooser;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Plan;
import io.muster.internal.plan.Recipe;
import io.muster.internal.plan.Topology;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All ranks of a communicator, stepped on one thread. A send ends only once its receive has started. */
public final class World {
    /** A world's memory grows with the square of its ranks. */
    public static final int MOST_RANKS = 16_384;

    /** What to tell the user when a world does not fit in the heap. */
    public static final String TOO_LARGE =
            "the plans of all ranks need a larger heap, as JDK_JAVA_OPTIONS=-Xmx16g gives";

    /** A plan that looks this often for a message, without letting others run, would spin for ever. */
    private static final int MOST_PROBES = 1_000_000;

    private final Topology topology;
    private final Chooser chooser;
    private final Observer observer;
    private final List<Rank> ranks = new ArrayList<>();
    private final IoVec ioVec = new IoVec();

    /** For each {@link #pair}: the last of the sends, or of the receives, that wait for a match. */
    private final @Nullable PostedTransfer[] waiting;

    /** By node. */
    private final @Nullable SharedStep[] sharedSteps;

    private Order order = new Order(0, List.of());
    private @Nullable Recipe lastRecipe;
    private @Nullable Sizes lastSizes;
    private int running;
    private int probes;

    private World(Topology topology, Chooser chooser, Observer observer) {
        this.topology = topology;
        this.chooser = chooser;
        this.observer = observer;
        waiting = new @Nullable PostedTransfer[Math.multiplyExact(topology.ranks(), topology.ranks())];
        sharedSteps = new @Nullable SharedStep[topology.nodes()];
    }

    /** The chooser picks the algorithms of stages. */
    public static World of(Topology topology, Chooser chooser, Observer observer) {
        World world = new World(topology, chooser, observer);
        for (int rank = 0; rank < topology.ranks(); rank++) {
            world.ranks.add(new Rank(world, rank));
        }
        return world;
    }

    /**
     * Runs a call to its end. A later call may differ in its sizes only, and reuses plans as real ranks would.
     *
     * @param seed picks the order in which ranks take turns; 0 is rank order
     * @throws Fault if the plans cannot end, or the observer objects
     */
    public void run(Recipe recipe, ModelCall call, int seed) {
        try {
            enter(recipe, call);
            order = new Order(seed, ranks);
            for (Rank rank = order.next(); rank != null; rank = order.next()) {
                running = rank.number();
                probes = 0;
                rank.advance();
            }
        } catch (Fault fault) {
            throw fault;
        } catch (RuntimeException | StackOverflowError thrown) {
            throw new Fault(Fault.Kind.EXCEPTION, "rank " + running + " threw " + thrown, thrown);
        }
        for (Rank rank : ranks) {
            if (!rank.hasEnded()) {
                throw DeadlockReport.explain(ranks, rank);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // Real ranks cache their plans by the recipe's identity.
    private void enter(Recipe recipe, ModelCall call) {
        Facts facts = call.facts();
        for (Rank rank : ranks) {
            running = rank.number();
            rank.enter(
                    call,
                    recipe == lastRecipe,
                    call.sizes().equals(lastSizes),
                    machine ->
                            Plan.of(recipe, facts, running, call.root(), call.isInPlaceOn(running), machine, chooser));
        }
        lastRecipe = recipe;
        lastSizes = call.sizes();
    }

    Observer observer() {
        return observer;
    }

    /** For use within one step. */
    IoVec ioVec() {
        return ioVec;
    }

    void offer(PostedTransfer transfer) {
        int pair = transfer.isSend() ? pair(transfer.rank(), transfer.peer()) : pair(transfer.peer(), transfer.rank());
        PostedTransfer last = waiting[pair];
        if (last == null || last.isSend() == transfer.isSend()) {
            if (last != null) {
                transfer.next = last.next;
                last.next = transfer;
            }
            waiting[pair] = transfer;
            if (transfer.isSend() && ranks.get(transfer.peer()).isProbing()) {
                order.wake(ranks.get(transfer.peer()));
            }
            return;
        }
        PostedTransfer first = last.next;
        last.next = first.next;
        first.next = first;
        waiting[pair] = first == last ? null : last;
        deliver(transfer.isSend() ? transfer : first, transfer.isSend() ? first : transfer);
        ranks.get(transfer.rank()).matched(transfer);
        if (ranks.get(first.rank()).matched(first)) {
            order.wake(ranks.get(first.rank()));
        }
    }

    private int pair(int sender, int receiver) {
        return receiver * ranks.size() + sender;
    }

    private void deliver(PostedTransfer send, PostedTransfer receive) {
        if (!receive.accepts(send.ranges().bytes())) {
            throw new Fault(
                    Fault.Kind.UNEQUAL_LENGTHS,
                    "rank " + send.rank() + "'s " + send + " meets that rank's " + receive
                            + ". Transfers match in the order in which each side starts them.");
        }
        observer.matched(send, receive);
        move(send.rank(), send.ranges(), receive.rank(), receive.ranges());
    }

    private void move(int fromRank, Ranges from, int toRank, Ranges to) {
        if (from.bytes() > 0) {
            ranks.get(toRank).store().write(to, ranks.get(fromRank).store().read(from));
        }
    }

    int arrival(int receiver, BitSet senders) {
        if (++probes > MOST_PROBES) {
            throw new Fault(Fault.Kind.DEADLOCK, "rank " + receiver + " probes in a loop and never waits.");
        }
        int[] arrived = senders.stream()
                .filter(sender -> {
                    PostedTransfer last = waiting[pair(sender, receiver)];
                    return last != null && last.isSend();
                })
                .toArray();
        return arrived.length == 0 ? -1 : arrived[order.pick(arrived.length)];
    }

    /** The step that a rank's node is in. The first rank to reach it makes it, from the node's ranks. */
    <T extends SharedStep> T sharedStep(int rank, Class<T> kind, Function<int[], T> first) {
        int node = topology.nodeOf(rank);
        SharedStep step = sharedSteps[node];
        if (step == null) {
            step = first.apply(topology.members(node));
            sharedSteps[node] = step;
        }
        if (!kind.isInstance(step)) {
            throw new Fault(
                    Fault.Kind.BAD_BOARD_STEP,
                    "rank " + rank + " and another differ in whether their shared-memory step goes along a tree.");
        }
        return kind.cast(step);
    }

    /** Carries out the step that a rank has been the last of its node to reach. */
    void carryOut(int lastRank, List<BoardExchange> exchanges) {
        int node = topology.nodeOf(lastRank);
        sharedSteps[node] = null;
        exchanges.forEach(this::carryOut);
        for (int rank : topology.members(node)) {
            ranks.get(rank).leaveSharedStep();
            order.wake(ranks.get(rank));
        }
    }

    private void carryOut(BoardExchange exchange) {
        exchange.forEachPair(exchange::requireEqualLengths);
        observer.exchanged(exchange);
        if (!exchange.folds()) {
            exchange.forEachPair((writer, reader) -> move(
                    exchange.rank(writer),
                    exchange.source(writer, reader),
                    exchange.rank(reader),
                    exchange.target(writer, reader)));
        }
    }
}
