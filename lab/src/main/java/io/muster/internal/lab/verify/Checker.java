package io.muster.internal.lab.verify;

import io.muster.internal.lab.model.BoardExchange;
import io.muster.internal.lab.model.Fault;
import io.muster.internal.lab.model.Label;
import io.muster.internal.lab.model.LabelledBytes;
import io.muster.internal.lab.model.ModelCall;
import io.muster.internal.lab.model.ModelMemory;
import io.muster.internal.lab.model.Observer;
import io.muster.internal.lab.model.PostedTransfer;
import io.muster.internal.lab.model.Ranges;
import io.muster.internal.lab.model.Rank;
import io.muster.internal.lab.model.World;
import io.muster.internal.plan.Chooser;
import io.muster.internal.plan.Recipe;
import io.muster.internal.shm.Layout;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows labels through the calls of one {@link World}, and objects to the first thing that is wrong. */
final class Checker implements Observer {
    private final Chooser chooser;
    private final Rank[] ranks;
    private final AccessGuard[] guards;
    private final Term.Input[] inputs;

    /** The addresses of the notes that each rank set while planning, which last from call to call. */
    private final List<List<Long>> constants = new ArrayList<>();

    /** In a barrier, the ranks that each knows to have entered. A set is replaced, never changed. */
    private final BitSet[] heardOf;

    private final boolean barrier;
    private ModelCall call;
    private Folds folds;
    private @Nullable World world;

    /** A checker for calls that differ from this one in their sizes at most. */
    Checker(ModelCall call, Chooser chooser) {
        this.call = call;
        this.chooser = chooser;
        folds = new Folds(call);
        barrier = call.collective() == Collective.BARRIER;
        ranks = new Rank[call.ranks()];
        guards = new AccessGuard[call.ranks()];
        heardOf = new BitSet[call.ranks()];
        inputs = new Term.Input[call.ranks()];
        for (int rank = 0; rank < call.ranks(); rank++) {
            inputs[rank] = new Term.Input(rank);
            constants.add(new ArrayList<>());
        }
    }

    /** Throws a {@link Fault} unless the recipe carries out the call. */
    void check(Recipe recipe, ModelCall next, int seed) {
        call = next;
        folds = new Folds(next);
        if (world == null) {
            world = World.of(call.topology(), chooser, this);
        }
        world.run(recipe, next, seed);
        for (int rank = 0; barrier && rank < ranks.length; rank++) {
            int missing = heardOf[rank].nextClearBit(0);
            if (missing < ranks.length) {
                throw new Fault(
                        Fault.Kind.WRONG_RESULT,
                        "rank " + rank + " may leave the barrier before rank " + missing
                                + " has entered it: no chain of messages leads from there.");
            }
        }
        new OutputCheck(call, ranks).check();
    }

    @Override
    public void entered(ModelCall entered, Rank rank) {
        int number = rank.number();
        ModelMemory store = rank.store();
        ranks[number] = rank;
        Ranges output = store.locate(rank.operands().output());
        boolean bcastRoot = call.collective() == Collective.BCAST && number == call.root();
        boolean untouched = bcastRoot || (call.collective() == Collective.EXSCAN && number == 0);
        guards[number] = new AccessGuard(rank, untouched ? Ranges.NONE : output);

        store.fill(new Term.Unwritten(number));
        Ranges input = bcastRoot ? output : store.locate(rank.operands().input());
        if (input.bytes() > 0) {
            LabelledBytes payload = new LabelledBytes();
            payload.add(inputs[number], 0, input.bytes());
            store.write(input, payload);
        }
        if (rank.isPlanning()) {
            constants.get(number).clear();
        }
        constants.get(number).forEach(note -> store.put(note, note + Long.BYTES, Label.PLAIN, 0));
        if (barrier) {
            heardOf[number] = new BitSet();
            heardOf[number].set(number);
        }
    }

    @Override
    public void posted(PostedTransfer transfer) {
        guards[transfer.rank()].hold(transfer);
        if (barrier) {
            transfer.remember(heardOf[transfer.rank()]);
        }
    }

    @Override
    public void matched(PostedTransfer send, PostedTransfer receive) {
        if (barrier) {
            receive.remember(send.recall(BitSet.class));
        }
    }

    @Override
    public void awaited(int rank, List<PostedTransfer> transfers) {
        if (transfers.size() == ranks[rank].transfersInFlight()) {
            guards[rank].releaseAll();
        } else {
            transfers.forEach(guards[rank]::release);
        }
        if (barrier) {
            transfers.forEach(transfer -> hear(rank, transfer.recall(BitSet.class)));
        }
    }

    private void hear(int rank, BitSet others) {
        heardOf[rank] = (BitSet) heardOf[rank].clone();
        heardOf[rank].or(others);
    }

    @Override
    public void copied(int rank, Ranges from, Ranges to) {
        guards[rank].read("copies", from);
        guards[rank].write("copies into", to);
        guards[rank].requireApart("copies", from, to);
    }

    @Override
    public void reduced(int rank, Ranges left, Ranges right, Ranges target) {
        for (Ranges operand : List.of(left, right)) {
            guards[rank].read("reduces", operand);
            guards[rank].requireApart("reduces", operand.apartFrom(target), target);
            folds.requireWholeRecords(rank, operand);
        }
        guards[rank].write("reduces into", target);
        folds.requireWholeRecords(rank, target);
        ModelMemory store = ranks[rank].store();
        store.write(target, folds.combine(rank, store.read(left), store.read(right)));
    }

    @Override
    public void touched(Rank rank, long[] notes, int index, boolean writing) {
        ModelMemory store = rank.store();
        long from = store.addressOf(notes, index);
        long to = from + Long.BYTES;
        if (writing) {
            guards[rank.number()].write("sets", from, to);
            store.put(from, to, Label.PLAIN, 0);
            if (rank.isPlanning()) {
                constants.get(rank.number()).add(from);
            }
            return;
        }
        guards[rank.number()].read("reads", from, to);
        if (!store.isPlain(from, to)) {
            throw new Fault(
                    Fault.Kind.READ_OF_UNWRITTEN_DATA,
                    "rank " + rank.number() + " reads note " + index
                            + ", which no step of this call has set or filled from other notes.");
        }
    }

    @Override
    public void exchanged(BoardExchange exchange) {
        for (int member = 0; member < exchange.size(); member++) {
            checkLimits(exchange, member);
        }
        if (exchange.folds()) {
            fold(exchange);
        }
        if (barrier) {
            BitSet[] before = heardOf.clone();
            exchange.forEachPair((writer, reader) -> hear(exchange.rank(reader), before[exchange.rank(writer)]));
        }
    }

    private void checkLimits(BoardExchange exchange, int member) {
        int rank = exchange.rank(member);
        Ranges source = exchange.source(member);
        Ranges target = exchange.target(member);
        guards[rank].read("writes to the board", source);
        if (exchange.folds()) {
            if (exchange.pattern().personal() && source.bytes() > Layout.LARGEST_PERSONAL_FOLD) {
                throw exchange.fault(rank, "writes " + source.bytes() + " bytes, over " + Layout.LARGEST_PERSONAL_FOLD);
            }
            folds.requireWholeRecords(rank, source);
        }
        boolean ontoItself = exchange.writes(member)
                && exchange.reads(member)
                && exchange.source(member, member).start(0)
                        == exchange.target(member, member).start(0);
        Ranges elsewhere = !ontoItself ? target : target.without(target.count() > 1 ? member : 0);
        guards[rank].write("reads from the board into", exchange.folds() ? target : elsewhere);
        guards[rank].requireApart("takes a board step from", source, elsewhere);
    }

    /** Works out every result before storing any, since a target may be its reader's source. */
    private void fold(BoardExchange exchange) {
        Map<Integer, LabelledBytes> results = new HashMap<>();
        LabelledBytes sum = new LabelledBytes();
        int writer = 0;
        for (int reader = 0; reader < exchange.size(); reader++) {
            if (!exchange.reads(reader)) {
                continue;
            }
            for (writer = exchange.pattern().personal() ? 0 : writer;
                    writer < exchange.endOfWriters(reader);
                    writer++) {
                LabelledBytes next = ranks[exchange.rank(writer)].store().read(exchange.source(writer, reader));
                sum = writer == 0 ? next : folds.combine(exchange.rank(reader), sum, next);
            }
            results.put(reader, sum);
        }
        results.forEach(
                (reader, result) -> ranks[exchange.rank(reader)].store().write(exchange.target(reader), result));
    }
}
