package io.muster.internal.engine;

import io.muster.internal.shm.board.Stamps;
import io.muster.internal.shm.status.CallRing;
import io.muster.internal.shm.status.RankRecord;
import io.muster.spi.Collective;

/** Numbers a communicator's calls, and writes each down for the other ranks to compare with theirs. */
final class Journal {
    private final RankRecord record;
    private final CallRing recentCalls;
    private final long context;

    private long numbered;

    private long digest;
    private long stamp;

    Journal(RankRecord record, long context) {
        this.record = record;
        this.context = context;
        recentCalls = record.calls();
        digest = context;
    }

    /** All that ranks must agree on in a call with this plan, as one word. */
    static long fingerprint(Call call, PlanCache.Entry entry) {
        return call.agreedSignature() ^ Signature.chain(entry.nameHash, call.sizeDigest());
    }

    /** The calls that have been given a number. Those in the queue are written down only as they begin. */
    long calls() {
        return numbered;
    }

    long nextNumber() {
        return ++numbered;
    }

    /** Writes a numbered call down. */
    void add(Call call, PlanCache.Entry entry) {
        entry.counter.calls += call.isForUser() ? 1 : 0;
        write(call.facts().call, entry, call.signature(), fingerprint(call, entry), call.facts().bytes);
    }

    /** Numbers a call of the user's that repeats a habit, and writes it down. */
    void add(Habits.Habit habit, long signature, long bytes) {
        habit.entry.counter.calls++;
        write(++numbered, habit.entry, signature, habit.fingerprint, bytes);
    }

    /** What the messages of the current call carry. */
    long stamp() {
        return stamp;
    }

    /** In place of a size, a close tells how many requests, and so perhaps sends, outlive it. */
    void addClose(int requestsInFlight) {
        long signature = Signature.of(Collective.BARRIER, Purpose.CLOSE, 0, null, null, 1);
        record.closings()
                .add(context, numbered + 1, Signature.chain(digest, signature), signature, requestsInFlight, 0);
    }

    private void write(long number, PlanCache.Entry entry, long signature, long fingerprint, long bytes) {
        digest = Signature.chain(digest, fingerprint);
        stamp = Stamps.of(digest, Signature.typeNumber(signature));
        recentCalls.add(context, number, stamp, signature, bytes, entry.algorithmKey);
    }
}
