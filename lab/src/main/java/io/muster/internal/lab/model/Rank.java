package io.muster.internal.lab.model;

import io.muster.internal.os.IoVec;
import io.muster.internal.plan.Area;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.plan.Machine;
import io.muster.internal.plan.Operands;
import io.muster.internal.plan.Plan;
import io.muster.internal.plan.TreeStep;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The machine that one rank's plan runs on in a {@link World}. */
public final class Rank implements Machine {
    private final World world;
    private final int number;
    private final Operands operands = new Operands();
    private final ModelMemory store = new ModelMemory();

    /** In the order of their starts. Those that were awaited singly are dropped lazily. */
    private final List<PostedTransfer> transfers = new ArrayList<>();

    private int inFlight;
    private int unmatched;
    private @Nullable Plan plan;
    private boolean planning;
    private boolean ended;

    // What the plan has stalled on; if none of these, on all its transfers.
    private @Nullable PostedTransfer wanted;
    private @Nullable BitSet candidates;
    private @Nullable SharedStep sharedStep;

    Rank(World world, int number) {
        this.world = world;
        this.number = number;
    }

    public int number() {
        return number;
    }

    public ModelMemory store() {
        return store;
    }

    public boolean isPlanning() {
        return planning;
    }

    public int transfersInFlight() {
        return inFlight;
    }

    public Stream<PostedTransfer> inFlight() {
        return transfers.stream().filter(transfer -> !transfer.awaited);
    }

    /** Like a real rank, this keeps its plan for the next call unless the plan is tied to sizes that have changed. */
    void enter(ModelCall call, boolean sameRecipe, boolean sameSizes, Function<Machine, Plan> planner) {
        call.lay(number, operands);
        store.fill(Label.PLAIN);
        ended = false;
        planning = plan == null || !sameRecipe || (plan.isTiedToSizes() && !sameSizes);
        world.observer().entered(call, this);
        if (planning) {
            plan = planner.apply(this);
            planning = false;
        }
    }

    void advance() {
        wanted = null;
        candidates = null;
        ended = ended || Objects.requireNonNull(plan).advance();
    }

    boolean hasEnded() {
        return ended;
    }

    /** Tells of a match; true if the plan can now go on. */
    boolean matched(PostedTransfer transfer) {
        transfer.matched = true;
        return --unmatched == 0 || transfer == wanted;
    }

    boolean isProbing() {
        return candidates != null;
    }

    void leaveSharedStep() {
        sharedStep = null;
    }

    /** What the stalled plan waits for, and from whom. */
    List<DeadlockReport.Wait> waits() {
        if (sharedStep != null) {
            return waitsFor(sharedStep.absentRanks(), "in a board step for rank ");
        }
        if (candidates != null && wanted == null && !candidates.isEmpty()) {
            return waitsFor(candidates.stream(), "for any message, such as one from rank ");
        }
        return (wanted == null ? inFlight().filter(transfer -> !transfer.matched) : Stream.of(wanted))
                .map(transfer -> new DeadlockReport.Wait(number, transfer.peer(), "for its " + transfer))
                .toList();
    }

    private List<DeadlockReport.Wait> waitsFor(IntStream peers, String how) {
        return peers.mapToObj(peer -> new DeadlockReport.Wait(number, peer, how + peer))
                .toList();
    }

    @Override
    public Operands operands() {
        return operands;
    }

    @Override
    public Channel newChannel() {
        return new Slot();
    }

    @Override
    public boolean isSettled() {
        candidates = null;
        if (unmatched > 0) {
            return false;
        }
        if (inFlight > 0) {
            transfers.removeIf(transfer -> transfer.awaited);
            see(transfers);
        }
        return true;
    }

    private void see(List<PostedTransfer> finished) {
        world.observer().awaited(number, finished);
        for (PostedTransfer transfer : finished) {
            transfer.awaited = true;
            Objects.requireNonNull(transfer.slot).transfer = null;
        }
        inFlight -= finished.size();
        if (transfers.size() > 2 * inFlight) {
            transfers.removeIf(transfer -> transfer.awaited);
        }
    }

    @Override
    public int nextArrival(BitSet peers) {
        int arrival = world.arrival(number, peers);
        candidates = arrival < 0 ? peers : null;
        return arrival;
    }

    @Override
    public void copy(Area from, Area to) {
        Ranges source = locate(from);
        Ranges target = locate(to);
        requireEqual("copies", source, target);
        Ranges moved = source.apartFrom(target);
        if (moved.bytes() > 0) {
            Ranges changed = moved == source ? target : target.apartFrom(source);
            world.observer().copied(number, moved, changed);
            store.write(changed, store.read(moved));
        }
    }

    @Override
    public void reduce(Area left, Area right, Area target) {
        Ranges first = locate(left);
        Ranges second = locate(right);
        Ranges result = locate(target);
        requireEqual("reduces", first, result);
        requireEqual("reduces", second, result);
        if (result.bytes() > 0) {
            world.observer().reduced(number, first, second, result);
        }
    }

    private void requireEqual(String verb, Ranges from, Ranges to) {
        if (from.bytes() != to.bytes()) {
            throw new Fault(
                    Fault.Kind.UNEQUAL_LENGTHS,
                    "rank %d %s %d bytes (%s) into %d (%s)."
                            .formatted(number, verb, from.bytes(), from, to.bytes(), to));
        }
    }

    @Override
    public long allocate(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("scratch memory of " + bytes + " bytes");
        }
        return store.allocate(bytes);
    }

    @Override
    public void touch(long[] notes, int index, boolean writing) {
        world.observer().touched(this, notes, index, writing);
    }

    @Override
    public boolean advance(BoardStep step, boolean starting) {
        if (starting) {
            BoardExchange exchange = world.sharedStep(
                    number, BoardExchange.class, members -> new BoardExchange(members, step.pattern(), number));
            sharedStep = exchange;
            if (exchange.join(number, step.pattern(), () -> blocks(step.source()), () -> blocks(step.target()))) {
                world.carryOut(number, List.of(exchange));
            }
        }
        return sharedStep == null;
    }

    @Override
    public boolean advance(TreeStep step, boolean starting) {
        if (starting) {
            TreePass pass = world.sharedStep(number, TreePass.class, members -> new TreePass(members, step.kind()));
            sharedStep = pass;
            if (pass.join(step, blocks(step.own()), blocks(step.result()))) {
                world.carryOut(number, pass.exchanges());
            }
        }
        return sharedStep == null;
    }

    private Ranges blocks(Area area) {
        return store.locate(area.resolveBlocks(new IoVec(), world.ioVec()));
    }

    private Ranges locate(Area area) {
        return store.locate(area.resolve(world.ioVec()));
    }

    final class Slot implements Channel {
        private @Nullable PostedTransfer transfer;

        @Override
        public void send(int peer, Area data) {
            start(new PostedTransfer(number, peer, true, false, locate(data), data.blockCount()));
        }

        @Override
        public void receive(int peer, Area data, boolean upTo) {
            start(new PostedTransfer(number, peer, false, upTo, locate(data), data.blockCount()));
        }

        private void start(PostedTransfer started) {
            world.observer().posted(started);
            transfer = started;
            started.slot = this;
            transfers.add(started);
            inFlight++;
            unmatched++;
            world.offer(started);
        }

        @Override
        public boolean isDone() {
            if (transfer != null && !transfer.matched) {
                wanted = transfer;
                return false;
            }
            if (transfer != null) {
                see(List.of(transfer));
            }
            return true;
        }
    }
}
