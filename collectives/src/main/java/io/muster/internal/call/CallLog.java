package io.muster.internal.call;

import io.muster.internal.health.Failure;
import io.muster.internal.health.Health;
import io.muster.internal.health.Mismatches;
import io.muster.internal.health.Purpose;
import io.muster.internal.health.RankGroup;
import io.muster.internal.health.Signature;
import io.muster.internal.shm.board.Mismatch;
import io.muster.internal.shm.board.Stamps;
import io.muster.internal.shm.status.CallRing;
import io.muster.spi.Collective;

/** Numbers a communicator's calls, and writes each down as it begins, for the other ranks to compare with theirs. */
final class CallLog {
    private final RankGroup group;
    private final Health health;
    private final CallRing recentCalls;
    private final long context;
    private long numbered;
    private long digest;

    /** The call that began last. */
    private long number;

    private long signature;
    private long bytes;

    CallLog(RankGroup group, Health health) {
        this.group = group;
        this.health = health;
        context = group.context();
        recentCalls = health.record().calls();
        digest = context;
    }

    /** The calls that have been given a number, those in the queue included. */
    long calls() {
        return numbered;
    }

    long nextNumber() {
        return ++numbered;
    }

    /** Writes a call down, and returns the stamp that its messages carry. */
    long add(long callNumber, CallDescriptor call, PreparedCall prepared) {
        number = callNumber;
        signature = call.signature();
        bytes = call.bytes();
        prepared.counter.calls++;
        digest = Signature.chain(digest, prepared.fingerprint(call.size()));
        long stamp = Stamps.of(digest, Signature.typeNumber(signature));
        recentCalls.add(context, number, stamp, signature, bytes, prepared.algorithmKey);
        return stamp;
    }

    /** In place of a size, a close tells how many requests, and so perhaps sends, outlive it. */
    void addClose(int requestsInFlight) {
        long close = Signature.of(Collective.BARRIER, Purpose.CLOSE, 0, null, null, 1);
        health.record()
                .closings()
                .add(context, numbered + 1, Signature.chain(digest, close), close, requestsInFlight, 0);
    }

    long currentNumber() {
        return number;
    }

    String describeCurrent() {
        return Signature.describe(signature, bytes) + " #" + number + " on " + group.name();
    }

    /** Fails the group for what a transfer of the current call has shown. */
    Failure fail(Mismatch found) {
        return health.fail(new Mismatches(health).explain(group, number, signature, bytes, found));
    }
}
