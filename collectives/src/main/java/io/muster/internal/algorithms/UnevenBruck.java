package io.muster.internal.algorithms;

import io.muster.internal.plan.Area;
import io.muster.internal.plan.Planner;
import io.muster.spi.Notes;
import io.muster.spi.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.LongSupplier;

/**
 * Bruck's alltoall for blocks of any size. A rank cannot know the sizes of the blocks that it forwards, so a header
 * with their lengths travels with them. The variants differ in how the receiver learns how much to expect.
 */
final class UnevenBruck {
    private static final int HYBRID_MESSAGE_BYTES = 64 << 10;
    private static final int HYBRID_FORWARDED_BYTES = 1250;
    private static final int HYBRID_WINDOW = 3;
    private static final IntPredicate NONE_DIRECT = offset -> false;

    /** One exchange, with the place of its lengths in the headers. */
    private record Leg(BruckDigit digit, int first) {
        Slice in(Notes lengths) {
            return lengths.blocks(first, digit.count());
        }
    }

    /** Starts the transfers of one exchange, or some of them, and gives the memory in which its blocks land. */
    private interface Shipping {
        Area start(Leg leg, Area packed);
    }

    private final Planner plan;
    private final List<List<BruckDigit>> places;
    private final ForwardedBlocks forwarded;
    private final Notes sent;
    private final Notes received;

    private UnevenBruck(Planner plan, int radix, Area padding) {
        this.plan = plan;
        places = BruckDigit.byPlace(plan.size(), radix);
        forwarded = new ForwardedBlocks(plan, padding);
        int mostAtOnce = places.stream()
                .mapToInt(place -> place.stream().mapToInt(BruckDigit::count).sum())
                .max()
                .orElse(0);
        sent = plan.notes(mostAtOnce);
        received = plan.notes(mostAtOnce);
    }

    /** The lengths go first, as a message of their own: 2 log P messages at radix 2 (Fan and others, 2022). */
    static void twoPhase(Planner plan, int radix) {
        UnevenBruck bruck = new UnevenBruck(plan, radix, plan.nothing());
        plan.compute(() -> bruck.forwarded.reset(0, NONE_DIRECT));
        for (List<BruckDigit> place : bruck.places) {
            List<Leg> legs = legs(place);
            for (Leg leg : legs) {
                bruck.writeHeader(leg);
                plan.send(bruck.to(leg), leg.in(bruck.sent));
                plan.receive(bruck.from(leg), leg.in(bruck.received));
            }
            plan.await();
            bruck.ship(legs, (leg, packed) -> {
                Area landing = plan.scratch(1, block -> bruck.announcedBytes(leg));
                plan.send(bruck.to(leg), packed);
                plan.receive(bruck.from(leg), landing);
                return landing;
            });
        }
        bruck.deliver();
    }

    /** All blocks are padded to the largest, which the ranks first agree on in log P more messages. */
    static void padded(Planner plan) {
        Notes largest = largestBlock(plan);
        UnevenBruck bruck = new UnevenBruck(plan, 2, plan.scratch(1, block -> largest.get(0)));
        plan.compute(() -> bruck.forwarded.reset(largest.get(0), NONE_DIRECT));
        bruck.shipWithHeaders(() -> largest.get(0));
        plan.compute(bruck.forwarded::unpad);
        bruck.deliver();
    }

    /**
     * UCC's hybrid, after SLOAV (Xu and others, 2013). Small blocks take log P messages of a bounded size, so no
     * lengths need go ahead. Large blocks go straight to their receivers afterwards.
     */
    static void hybrid(Planner plan) {
        UnevenBruck bruck = new UnevenBruck(plan, 2, plan.nothing());
        int size = plan.size();
        long budget = Math.max(0, HYBRID_MESSAGE_BYTES / ((size + 1) / 2) - Long.BYTES);
        IntPredicate goesDirect = offset -> {
            long bytes = plan.input().length((plan.rank() + offset) % size);
            return offset > 0 && (bytes > budget || (bytes >= HYBRID_FORWARDED_BYTES && Integer.bitCount(offset) > 1));
        };
        plan.compute(() -> bruck.forwarded.reset(0, goesDirect));
        bruck.shipWithHeaders(() -> budget);
        Linear.exchangeInBatches(
                plan,
                HYBRID_WINDOW,
                source -> bruck.forwarded.declared(Math.floorMod(plan.rank() - source, size)) == ForwardedBlocks.DIRECT,
                destination -> goesDirect.test(Math.floorMod(destination - plan.rank(), size)));
        bruck.deliver();
    }

    /** One message a round, for blocks that are known to be no larger than a limit. */
    private void shipWithHeaders(LongSupplier blockLimit) {
        for (List<BruckDigit> place : places) {
            ship(legs(place), (leg, packed) -> {
                Area landing = plan.scratch(1, block -> leg.digit.count() * blockLimit.getAsLong());
                writeHeader(leg);
                plan.send(to(leg), plan.join(leg.in(sent), packed));
                plan.receiveUpTo(from(leg), plan.join(leg.in(received), landing));
                return landing;
            });
        }
    }

    private void ship(List<Leg> legs, Shipping shipping) {
        List<Runnable> unpacking = new ArrayList<>();
        for (Leg leg : legs) {
            Area leaving = leg.digit.in(forwarded);
            Area packed = Primitives.scratchFor(plan, 1, leaving);
            plan.copy(leaving, packed);
            Area landing = shipping.start(leg, packed);
            unpacking.add(() -> readHeader(leg, landing));
        }
        plan.await();
        unpacking.forEach(plan::compute);
    }

    private void writeHeader(Leg leg) {
        plan.compute(() -> {
            for (int index = 0, count = leg.digit.count(); index < count; index++) {
                sent.set(leg.first + index, forwarded.declared(leg.digit.offset(index)));
            }
        });
    }

    private long announcedBytes(Leg leg) {
        long sum = 0;
        for (int index = 0, count = leg.digit.count(); index < count; index++) {
            sum += received.get(leg.first + index);
        }
        return sum;
    }

    private void readHeader(Leg leg, Area landing) {
        long start = 0;
        for (int index = 0, count = leg.digit.count(); index < count; index++) {
            int offset = leg.digit.offset(index);
            forwarded.landed(offset, landing, start, received.get(leg.first + index));
            start += forwarded.length(offset);
        }
    }

    /** Copies block by block, which fails the call where a sender's length is not the one expected. */
    private void deliver() {
        PlanLoop.each(
                plan,
                0,
                plan.size(),
                offset -> plan.when(
                        () -> forwarded.declared(offset.index()) != ForwardedBlocks.DIRECT,
                        () -> plan.copy(
                                Primitives.block(forwarded, offset::index),
                                Primitives.block(plan.output(), () -> plan.rank() - offset.index()))));
    }

    /** A maximum can be disseminated like a barrier's signal, as it does no harm to count a rank twice. */
    private static Notes largestBlock(Planner plan) {
        Notes largest = plan.notes(1);
        Notes theirs = plan.notes(1);
        plan.compute(() -> largest.set(0, Primitives.largestBlock(plan.input())));
        for (int distance = 1; distance < plan.size(); distance *= 2) {
            Primitives.sendReceive(plan, plan.rank() + distance, largest, plan.rank() - distance, theirs);
            plan.compute(() -> largest.set(0, Math.max(largest.get(0), theirs.get(0))));
        }
        return largest;
    }

    private static List<Leg> legs(List<BruckDigit> place) {
        List<Leg> legs = new ArrayList<>();
        int first = 0;
        for (BruckDigit digit : place) {
            legs.add(new Leg(digit, first));
            first += digit.count();
        }
        return legs;
    }

    private int to(Leg leg) {
        return plan.rank() + leg.digit.distance();
    }

    private int from(Leg leg) {
        return plan.rank() - leg.digit.distance();
    }
}
