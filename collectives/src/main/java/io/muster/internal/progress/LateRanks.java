package io.muster.internal.progress;

import io.muster.internal.health.Health;
import io.muster.internal.profile.CallTiming;
import io.muster.internal.profile.Recorder;
import java.util.BitSet;
import java.util.List;

/**
 * Tells, for a profile, waiting for a late rank from moving data. After each of the driver's polls it looks at the
 * ranks that each waiting thread needs. What it finds holds for the time until its next look. It needs the gate.
 */
final class LateRanks {
    /** A rank on another machine cannot be seen, and counts as late once nothing has moved for this long. */
    private static final long SILENCE_NANOS = 500_000;

    private final Recorder recorder;
    private final Health health;
    private final BitSet awaited = new BitSet();
    private long moves;
    private long silentSince = System.nanoTime();

    LateRanks(Recorder recorder, Health health) {
        this.recorder = recorder;
        this.health = health;
        awaited.set(health.size());
    }

    void look(List<Waiters.Entry> waits) {
        long now = System.nanoTime();
        int lateRank = CallTiming.NO_RANK;
        for (int index = 0; index < waits.size(); index++) {
            Waiters.Entry entry = waits.get(index);
            if (entry.thread != null && entry.operation().timing.isOpen()) {
                count(entry, now);
                find(entry.operation(), entry.finding);
                lateRank = entry.finding.late ? entry.finding.rank : lateRank;
            }
        }
        health.record().waitsForLate(lateRank);
        if (moves != health.doorbells().moves()) {
            moves = health.doorbells().moves();
            silentSince = now;
        }
    }

    /** Follows a wait, however it ended. */
    void end(Waiters.Entry entry) {
        silentSince = System.nanoTime();
        count(entry, silentSince);
        health.record().waitsForLate(CallTiming.NO_RANK);
    }

    private void count(Waiters.Entry entry, long now) {
        Waiters.Finding finding = entry.finding;
        if (finding.late || (finding.lateIfSilent && now - silentSince > SILENCE_NANOS)) {
            recorder.addLateTime(entry.operation().timing, finding.rank, now - finding.at);
        }
        finding.late = false;
        finding.lateIfSilent = false;
        finding.at = now;
    }

    private void find(Operation operation, Waiters.Finding finding) {
        if (operation.isDone()) {
            return;
        }
        if (operation.awaitsAnyone()) {
            finding.lateIfSilent = true;
            finding.rank = CallTiming.NO_RANK;
            return;
        }
        awaited.clear();
        operation.addAwaited(awaited);
        awaited.clear(health.rank());
        for (int peer = awaited.nextSetBit(0); peer >= 0 && !finding.late; peer = awaited.nextSetBit(peer + 1)) {
            if (!health.peers().isOnMachine(peer)) {
                finding.lateIfSilent = true;
                finding.rank = peer;
                continue;
            }
            int late = health.peers().lateRankBehind(peer, operation);
            // The peer may not have seen yet that this rank has come.
            if (late >= 0 && late != health.rank()) {
                finding.late = true;
                finding.rank = late;
            }
        }
    }
}
