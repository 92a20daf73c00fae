package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import io.muster.spi.Notes;
import io.muster.spi.Slice;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;

/**
 * Rank 0 serves the ranks in batches as they turn up, so that a late rank holds up no other (Patarasuk and Yuan, 2008).
 * Each rank announces itself, and is told its seat in a batch: its position, the batch's size and its neighbours.
 */
final class Arrival {
    private static final int POSITION = 0;
    private static final int SEATS = 1;
    private static final int PREVIOUS = 2;
    private static final int NEXT = 3;

    private final Planner plan;
    private final Notes seat;

    // Rank 0's view of the current call.
    private final BitSet enlisted = new BitSet();
    private final BitSet batch = new BitSet();
    private int latest;

    private Arrival(Planner plan) {
        this.plan = plan;
        seat = plan.notes(NEXT + 1);
    }

    /**
     * The data flows down a chain of each batch. Unless patient, rank 0 serves the lowest rank left when none waits.
     */
    static void chainBcast(Planner plan, boolean patient, int segmentBytes) {
        Arrival arrival = new Arrival(plan);
        Area data = Primitives.startAt(plan, 0);
        if (plan.rank() == 0) {
            arrival.serve(
                    patient,
                    () -> plan.forEachSegment(data, segmentBytes, segment -> plan.send(arrival::first, segment)));
            return;
        }
        arrival.takeSeat();
        plan.forEachSegment(data, segmentBytes, segment -> {
            plan.receive(arrival::towardsZero, segment).await();
            plan.when(arrival::hasFollower, () -> plan.send(arrival::next, segment));
        });
    }

    /** Rank 0 scatters the data over each batch, whose members pass the pieces round a ring. */
    static void scatterBcast(Planner plan) {
        Arrival arrival = new Arrival(plan);
        Area data = Primitives.startAt(plan, 0);
        if (plan.rank() == 0) {
            arrival.serve(
                    true,
                    () -> arrival.forEachMember(
                            position -> plan.send(() -> arrival.latest, arrival.piece(data, position::index))));
            return;
        }
        arrival.takeSeat();
        plan.receive(0, arrival.piece(data, arrival::position)).await();
        PlanLoop.each(plan, 1, arrival::seats, step -> {
            plan.send(arrival::next, arrival.piece(data, () -> arrival.position() - step.index() + 1));
            plan.receive(arrival::previous, arrival.piece(data, () -> arrival.position() - step.index()));
            plan.await();
        });
    }

    /** Each batch reduces along its chain into rank 0. The order of the operands depends on timing. */
    static void chainReduce(Planner plan, int segmentBytes) {
        Arrival arrival = new Arrival(plan);
        Primitives.endAt(plan, 0, sum -> {
            plan.copy(plan.input(), sum);
            if (plan.rank() == 0) {
                arrival.serve(
                        true,
                        () -> plan.forEachSegment(sum, segmentBytes, segment -> takeIn(plan, arrival::first, segment)));
                return;
            }
            arrival.takeSeat();
            plan.forEachSegment(sum, segmentBytes, segment -> {
                plan.when(arrival::hasFollower, () -> takeIn(plan, arrival::next, segment));
                plan.send(arrival::towardsZero, segment);
            });
        });
    }

    private static void takeIn(Planner plan, IntSupplier peer, Slice sum) {
        Area theirs = plan.scratchLike(sum);
        plan.receive(peer, theirs).await();
        plan.reduce(sum, theirs, sum);
    }

    private void serve(boolean patient, Runnable transfers) {
        plan.compute(() -> {
            enlisted.clear();
            enlisted.set(0);
        });
        plan.repeatWhile(() -> enlisted.cardinality() < plan.size(), () -> {
            formBatch(patient);
            forEachMember(position -> {
                plan.receive(() -> latest, plan.nothing());
                plan.compute(() -> describeSeat(position.index()));
                plan.send(() -> latest, seat).await();
            });
            transfers.run();
            plan.await();
        });
    }

    private void formBatch(boolean patient) {
        IntPredicate isNew = rank -> !enlisted.get(rank);
        plan.compute(batch::clear);
        plan.probe(isNew, patient, rank -> enlist(rank < 0 ? enlisted.nextClearBit(0) : rank));
        plan.repeatWhile(() -> latest >= 0, () -> plan.probe(isNew, false, this::enlist));
    }

    private void enlist(int rank) {
        latest = rank;
        if (rank >= 0) {
            enlisted.set(rank);
            batch.set(rank);
        }
    }

    /** Repeats steps with {@link #latest} set to each member of the batch, in rank order. */
    private void forEachMember(Consumer<PlanLoop> body) {
        PlanLoop.each(plan, 0, batch::cardinality, position -> {
            plan.compute(() -> latest = position.index() == 0 ? first() : batch.nextSetBit(latest + 1));
            body.accept(position);
        });
    }

    private void describeSeat(int position) {
        int seats = batch.cardinality();
        seat.set(POSITION, position);
        seat.set(SEATS, seats);
        seat.set(PREVIOUS, batch.previousSetBit(position == 0 ? plan.size() : latest - 1));
        seat.set(NEXT, batch.nextSetBit(position == seats - 1 ? 0 : latest + 1));
    }

    private void takeSeat() {
        plan.send(0, plan.nothing());
        plan.receive(0, seat).await();
    }

    /** One of as many pieces as the batch has seats; the index counts round. */
    private Area piece(Area data, IntSupplier index) {
        return data.cut(1, edge -> {
            long units = data.length() / data.unitBytes();
            return units * (Math.floorMod(index.getAsInt(), seats()) + edge) / seats() * data.unitBytes();
        });
    }

    private int first() {
        return batch.nextSetBit(0);
    }

    private int position() {
        return (int) seat.get(POSITION);
    }

    private int seats() {
        return (int) seat.get(SEATS);
    }

    private int previous() {
        return (int) seat.get(PREVIOUS);
    }

    private int next() {
        return (int) seat.get(NEXT);
    }

    private int towardsZero() {
        return position() == 0 ? 0 : previous();
    }

    private boolean hasFollower() {
        return position() < seats() - 1;
    }
}
