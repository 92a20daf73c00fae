package io.muster.internal.lab.verify;

import io.muster.internal.lab.model.Fault;
import io.muster.internal.lab.model.IntervalMap;
import io.muster.internal.lab.model.ModelMemory;
import io.muster.internal.lab.model.PostedTransfer;
import io.muster.internal.lab.model.Ranges;
import io.muster.internal.lab.model.Rank;

/** Knows what one rank may read and write at each moment of a call. */
final class AccessGuard {
    private enum Use {
        FREE,
        /** The run's number counts the sends. */
        SENDING,
        RECEIVING
    }

    private final Rank rank;
    private final IntervalMap<Use> uses = new IntervalMap<>(Use.FREE);
    private final IntervalMap<Boolean> writable = new IntervalMap<>(false);

    AccessGuard(Rank rank, Ranges output) {
        this.rank = rank;
        writable.put(ModelMemory.SCRATCH, Long.MAX_VALUE - 1, true, 0);
        for (int block = 0; block < output.count(); block++) {
            writable.put(output.start(block), output.end(block), true, 0);
        }
    }

    void read(String verb, Ranges ranges) {
        for (int range = 0; range < ranges.count(); range++) {
            read(verb, ranges.start(range), ranges.end(range));
        }
    }

    void read(String verb, long from, long to) {
        long at = from;
        for (int run = uses.find(from); at < to; at = uses.end(run++)) {
            if (uses.value(run) == Use.RECEIVING) {
                throw clash(Fault.Kind.READ_BEFORE_ARRIVAL, verb, at, Math.min(to, uses.end(run)));
            }
        }
    }

    void write(String verb, Ranges ranges) {
        for (int range = 0; range < ranges.count(); range++) {
            write(verb, ranges.start(range), ranges.end(range));
        }
    }

    void write(String verb, long from, long to) {
        if (from < ModelMemory.SCRATCH && !writable.isAll(from, to, true)) {
            throw new Fault(
                    Fault.Kind.WRITE_OUTSIDE_THE_OUTPUT,
                    act(verb, from, to) + ", which the call must leave as it is. Use scratch memory.");
        }
        if (!uses.isAll(from, to, Use.FREE)) {
            throw clash(Fault.Kind.WRITE_IN_FLIGHT, verb, from, to);
        }
    }

    /** Fails if a target names any byte twice, or one of the source's. */
    void requireApart(String verb, Ranges source, Ranges target) {
        if (source.count() == 1 && target.count() == 1) {
            if (Math.max(source.start(0), target.start(0)) < Math.min(source.end(0), target.end(0))) {
                throw overlap(verb, source, target);
            }
            return;
        }
        IntervalMap<Boolean> written = new IntervalMap<>(false);
        for (int range = 0; range < target.count(); range++) {
            if (!written.isAll(target.start(range), target.end(range), false)) {
                throw overlap(verb, target.only(range), target);
            }
            written.put(target.start(range), target.end(range), true, 0);
        }
        for (int range = 0; range < source.count(); range++) {
            if (!written.isAll(source.start(range), source.end(range), false)) {
                throw overlap(verb, source.only(range), target);
            }
        }
    }

    void hold(PostedTransfer transfer) {
        Ranges ranges = transfer.ranges();
        for (int range = 0; range < ranges.count(); range++) {
            if (transfer.isSend()) {
                read("sends", ranges.start(range), ranges.end(range));
                countSends(ranges.start(range), ranges.end(range), 1);
            } else {
                write("receives into", ranges.start(range), ranges.end(range));
                uses.put(ranges.start(range), ranges.end(range), Use.RECEIVING, 0);
            }
        }
    }

    void release(PostedTransfer transfer) {
        Ranges ranges = transfer.ranges();
        for (int range = 0; range < ranges.count(); range++) {
            if (transfer.isSend()) {
                countSends(ranges.start(range), ranges.end(range), -1);
            } else {
                uses.put(ranges.start(range), ranges.end(range), Use.FREE, 0);
            }
        }
    }

    /** The same as releasing every transfer. */
    void releaseAll() {
        uses.fill(Use.FREE);
    }

    private void countSends(long from, long to, int change) {
        for (long at = from; at < to; ) {
            int run = uses.find(at);
            long end = Math.min(to, uses.end(run));
            long sends = uses.number(run) + change;
            uses.put(at, end, sends == 0 ? Use.FREE : Use.SENDING, sends);
            at = end;
        }
    }

    private Fault clash(Fault.Kind kind, String verb, long from, long to) {
        String reason = rank.inFlight()
                .filter(transfer -> transfer.ranges().overlaps(from, to))
                .findFirst()
                .map(transfer -> " while its " + transfer + " is in flight. Await that transfer first.")
                .orElse(" twice in one transfer.");
        return new Fault(kind, act(verb, from, to) + reason);
    }

    private Fault overlap(String verb, Ranges source, Ranges target) {
        return new Fault(
                Fault.Kind.OVERLAP,
                "rank " + rank.number() + " " + verb + " " + source + " into " + target
                        + ". A byte of the target must lie outside the source, or be the one that it comes from.");
    }

    private String act(String verb, long from, long to) {
        return "rank " + rank.number() + " " + verb + " " + ModelMemory.describe(from, to);
    }
}
