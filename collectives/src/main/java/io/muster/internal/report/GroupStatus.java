package io.muster.internal.report;

import io.muster.internal.health.Diagnosis;
import io.muster.internal.health.Failure;
import io.muster.internal.health.RankSnapshot;
import io.muster.internal.health.Signature;
import io.muster.internal.shm.status.CallEntry;
import io.muster.internal.shm.status.GroupSnapshot;
import io.muster.internal.shm.status.RankReport;
import io.muster.internal.shm.status.Wait;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** What {@code muster status} says of one group, in either format. */
public final class GroupStatus {
    public final String name;
    public final boolean failed;
    public final String verdict;
    public final List<Row> rows;

    /**
     * One rank.
     *
     * @param call the one that it waits in, or else its latest collective; empty if there is none
     */
    public record Row(
            RankSnapshot standing, String call, String algorithm, BitSet waitsFor, Optional<Long> waitedMillis) {}

    public GroupStatus(GroupSnapshot snapshot) {
        Diagnosis diagnosis = Diagnosis.of(snapshot);
        name = snapshot.group();
        failed = snapshot.cause().isPresent();
        verdict = snapshot.cause()
                .map(cause -> "the group has failed: " + Failure.decode(cause).getMessage())
                .orElseGet(diagnosis::verdict);
        rows = diagnosis.states().stream()
                .map(standing -> row(standing, diagnosis))
                .toList();
    }

    private static Row row(RankSnapshot standing, Diagnosis diagnosis) {
        Optional<Wait> wait = standing.longWait();
        Optional<CallEntry> call = wait.isEmpty()
                ? standing.report().flatMap(RankReport::lastCall)
                : standing.report().stream()
                        .flatMap(report -> report.calls().stream())
                        .filter(entry -> entry.context() == wait.get().context()
                                && entry.number() == wait.get().call())
                        .findFirst();
        BitSet waitsFor = wait.map(diagnosis::awaitedIn).orElseGet(BitSet::new);
        waitsFor.clear(standing.rank());
        return new Row(
                standing,
                wait.map(Wait::what).or(() -> call.map(Signature::describe)).orElse(""),
                call.map(CallEntry::algorithm).orElse(""),
                waitsFor,
                wait.map(known -> Math.max(0, System.currentTimeMillis() - known.sinceMillis())));
    }
}
