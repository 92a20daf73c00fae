package io.muster.internal.lab.verify;

import io.muster.internal.lab.model.Call;
import io.muster.internal.lab.model.Cargo;
import io.muster.internal.lab.model.Fault;
import io.muster.internal.lab.model.Label;
import io.muster.internal.lab.model.Meeting;
import io.muster.internal.lab.model.Observer;
import io.muster.internal.lab.model.Post;
import io.muster.internal.lab.model.Ranges;
import io.muster.internal.lab.model.Rank;
import io.muster.internal.lab.model.Store;
import io.muster.internal.lab.model.World;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.plan.Chooser;
import io.muster.internal.plan.Recipe;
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
    private final Guard[] guards;
    private final Term.Input[] inputs;

    /** The addresses of the notes that each rank set while planning, which last from call to call. */
    private final List<List<Long>> constants = new ArrayList<>();

    /** In a barrier, the ranks that each knows to have entered. A set is replaced, never changed. */
    private final BitSet[] heardOf;

    private final boolean barrier;
    private Call call;
    private Folds folds;
    private @Nullable World world;

    /** A checker for calls that differ from this one in their sizes at most. */
    Checker(Call call, Chooser chooser) {
        this.call = call;
        this.chooser = chooser;
        folds = new Folds(call);
        barrier = call.collective() == Collective.BARRIER;
        ranks = new Rank[call.ranks()];
        guards = new Guard[call.ranks()];
        heardOf = new BitSet[call.ranks()];
        inputs = new Term.Input[call.ranks()];
        for (int rank = 0; rank < call.ranks(); rank++) {
            inputs[rank] = new Term.Input(rank);
            constants.add(new ArrayList<>());
        }
    }

    /** Throws a {@link Fault} unless the recipe carries out the call. */
    void check(Recipe recipe, Call next, int seed) {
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
        new Results(call, ranks).check();
    }

    @Override
    public void entered(Call entered, Rank rank) {
        int number = rank.number();
        Store store = rank.store();
        ranks[number] = rank;
        Ranges output = store.locate(rank.operands().output());
        boolean bcastRoot = call.collective() == Collective.BCAST && number == call.root();
        boolean untouched = bcastRoot || (call.collective() == Collective.EXSCAN && number == 0);
        guards[number] = new Guard(rank, untouched ? Ranges.NONE : output);

        store.fill(new Term.Unwritten(number));
        Ranges input = bcastRoot ? output : store.locate(rank.operands().input());
        if (input.bytes() > 0) {
            Cargo cargo = new Cargo();
            cargo.add(inputs[number], 0, input.bytes());
            store.write(input, cargo);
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
    public void posted(Post post) {
        guards[post.rank()].hold(post);
        if (barrier) {
            post.remember(heardOf[post.rank()]);
        }
    }

    @Override
    public void matched(Post send, Post receive) {
        if (barrier) {
            receive.remember(send.recall(BitSet.class));
        }
    }

    @Override
    public void awaited(int rank, List<Post> posts) {
        if (posts.size() == ranks[rank].postsInFlight()) {
            guards[rank].releaseAll();
        } else {
            posts.forEach(guards[rank]::release);
        }
        if (barrier) {
            posts.forEach(post -> hear(rank, post.recall(BitSet.class)));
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
        Store store = ranks[rank].store();
        store.write(target, folds.combine(rank, store.read(left), store.read(right)));
    }

    @Override
    public void touched(Rank rank, long[] notes, int index, boolean writing) {
        Store store = rank.store();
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
    public void met(Meeting meeting) {
        for (int member = 0; member < meeting.size(); member++) {
            checkLimits(meeting, member);
        }
        if (meeting.folds()) {
            fold(meeting);
        }
        if (barrier) {
            BitSet[] before = heardOf.clone();
            meeting.forEachPair((writer, reader) -> hear(meeting.rank(reader), before[meeting.rank(writer)]));
        }
    }

    private void checkLimits(Meeting meeting, int member) {
        int rank = meeting.rank(member);
        Ranges source = meeting.source(member);
        Ranges target = meeting.target(member);
        guards[rank].read("writes to the board", source);
        if (meeting.folds()) {
            if (call.sizes().unitBytes() > BoardStep.LARGEST_RECORD) {
                throw meeting.fault(rank, "folds records of more than " + BoardStep.LARGEST_RECORD + " bytes");
            }
            if (meeting.pattern().personal() && source.bytes() > BoardStep.LARGEST_PERSONAL_FOLD) {
                throw meeting.fault(
                        rank, "writes " + source.bytes() + " bytes, over " + BoardStep.LARGEST_PERSONAL_FOLD);
            }
            folds.requireWholeRecords(rank, source);
        }
        boolean ontoItself = meeting.writes(member)
                && meeting.reads(member)
                && meeting.source(member, member).start(0)
                        == meeting.target(member, member).start(0);
        Ranges elsewhere = !ontoItself ? target : target.without(target.count() > 1 ? member : 0);
        guards[rank].write("reads from the board into", meeting.folds() ? target : elsewhere);
        guards[rank].requireApart("takes a board step from", source, elsewhere);
    }

    /** Works out every result before storing any, since a target may be its reader's source. */
    private void fold(Meeting meeting) {
        Map<Integer, Cargo> results = new HashMap<>();
        Cargo sum = new Cargo();
        int writer = 0;
        for (int reader = 0; reader < meeting.size(); reader++) {
            if (!meeting.reads(reader)) {
                continue;
            }
            for (writer = meeting.pattern().personal() ? 0 : writer; writer < meeting.endOfWriters(reader); writer++) {
                Cargo next = ranks[meeting.rank(writer)].store().read(meeting.source(writer, reader));
                sum = writer == 0 ? next : folds.combine(meeting.rank(reader), sum, next);
            }
            results.put(reader, sum);
        }
        results.forEach((reader, result) -> ranks[meeting.rank(reader)].store().write(meeting.target(reader), result));
    }
}
