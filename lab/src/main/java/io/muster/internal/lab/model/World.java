package io.muster.internal.lab.model;

import io.muster.internal.os.IoVec;
import io.muster.internal.plan.BoardStep;
import io.muster.internal.plan.Chooser;
import io.muster.internal.plan.Facts;
import io.muster.internal.plan.Plan;
import io.muster.internal.plan.Recipe;
import io.muster.internal.plan.Topology;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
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
    private final IoVec pieces = new IoVec();

    /** For each {@link #pair}: the last of the sends, or of the receives, that wait for a match. */
    private final @Nullable Post[] waiting;

    private final @Nullable Meeting[] meetings;
    private Order order = new Order(0, List.of());
    private @Nullable Recipe lastRecipe;
    private @Nullable Sizes lastSizes;
    private int running;
    private int probes;

    private World(Topology topology, Chooser chooser, Observer observer) {
        this.topology = topology;
        this.chooser = chooser;
        this.observer = observer;
        waiting = new @Nullable Post[Math.multiplyExact(topology.ranks(), topology.ranks())];
        meetings = new @Nullable Meeting[topology.nodes()];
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
    public void run(Recipe recipe, Call call, int seed) {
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
                throw Stall.explain(ranks, rank);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // Real ranks cache their plans by the recipe's identity.
    private void enter(Recipe recipe, Call call) {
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
    IoVec pieces() {
        return pieces;
    }

    void offer(Post post) {
        int pair = post.isSend() ? pair(post.rank(), post.peer()) : pair(post.peer(), post.rank());
        Post last = waiting[pair];
        if (last == null || last.isSend() == post.isSend()) {
            if (last != null) {
                post.next = last.next;
                last.next = post;
            }
            waiting[pair] = post;
            if (post.isSend() && ranks.get(post.peer()).isProbing()) {
                order.wake(ranks.get(post.peer()));
            }
            return;
        }
        Post first = last.next;
        last.next = first.next;
        first.next = first;
        waiting[pair] = first == last ? null : last;
        deliver(post.isSend() ? post : first, post.isSend() ? first : post);
        ranks.get(post.rank()).matched(post);
        if (ranks.get(first.rank()).matched(first)) {
            order.wake(ranks.get(first.rank()));
        }
    }

    private int pair(int sender, int receiver) {
        return receiver * ranks.size() + sender;
    }

    private void deliver(Post send, Post receive) {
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
                    Post last = waiting[pair(sender, receiver)];
                    return last != null && last.isSend();
                })
                .toArray();
        return arrived.length == 0 ? -1 : arrived[order.pick(arrived.length)];
    }

    Meeting meeting(int rank, BoardStep.Pattern pattern) {
        int node = topology.nodeOf(rank);
        Meeting meeting = meetings[node];
        if (meeting == null) {
            meeting = new Meeting(topology.members(node), pattern, rank);
            if (lastRecipe != null && !lastRecipe.usesBoard()) {
                throw meeting.fault(rank, "belongs to a recipe that does not declare its use of the board");
            }
            meetings[node] = meeting;
        }
        return meeting;
    }

    /** Carries out a board step that all members have reached. */
    void hold(Meeting meeting) {
        meetings[topology.nodeOf(meeting.rank(0))] = null;
        meeting.forEachPair(meeting::requireEqualLengths);
        observer.met(meeting);
        if (!meeting.folds()) {
            meeting.forEachPair((writer, reader) -> move(
                    meeting.rank(writer),
                    meeting.source(writer, reader),
                    meeting.rank(reader),
                    meeting.target(writer, reader)));
        }
        for (int member = 0; member < meeting.size(); member++) {
            ranks.get(meeting.rank(member)).leaveMeeting();
            order.wake(ranks.get(meeting.rank(member)));
        }
    }
}
