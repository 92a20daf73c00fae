package io.muster.internal.health;

import io.muster.internal.shm.status.Presence;
import io.muster.internal.shm.status.RankReport;
import io.muster.internal.shm.status.Wait;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/**
 * What one rank is doing, as far as can be seen.
 *
 * @param condition the state in words that follow "rank 3"
 */
public record RankSnapshot(int rank, State state, String condition, Optional<RankReport> report) {
    public enum State {
        ABSENT("has not joined"),
        JOINING("is joining"),
        OUTSIDE("is alive and outside Muster"),
        CALLING("is alive and in a call"),
        WAITING("is alive and waits"),
        STOPPED("is alive but stopped, by a signal or a debugger"),
        SILENT("is alive but does not answer"),
        ELSEWHERE("is on another machine"),
        CLOSED("has closed"),
        DEAD("has died, or has exited without closing");

        private final String condition;

        State(String condition) {
            this.condition = condition;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static RankSnapshot unseen(int rank, State state) {
        return new RankSnapshot(rank, state, state.condition, Optional.empty());
    }

    static RankSnapshot onThisMachine(int rank, Presence presence, Optional<RankReport> report, Path statusFile) {
        boolean stopped = !presence.isGone()
                && report.isPresent()
                && isStopped(report.get().process(), statusFile);
        return of(rank, stopped ? State.STOPPED : stateOf(presence, report), report);
    }

    static RankSnapshot elsewhere(int rank, Presence presence, Optional<RankReport> report, String causeOfDeath) {
        return presence == Presence.DEAD
                ? new RankSnapshot(rank, State.DEAD, causeOfDeath, report)
                : of(rank, stateOf(presence, report), report);
    }

    /** Empty for a rank that was stopped, closed or killed in its wait. */
    public Optional<Wait> longWait() {
        return state == State.WAITING ? report.flatMap(RankReport::longWait) : Optional.empty();
    }

    /** As in "is alive and outside Muster; its last call was barrier #3". */
    String describe() {
        if (state == State.WAITING || report.isEmpty()) {
            return condition;
        }
        return condition
                + report.get()
                        .lastCall()
                        .map(call -> "; its last call was " + Signature.describe(call))
                        .orElse("; it has called no collective");
    }

    private static RankSnapshot of(int rank, State state, Optional<RankReport> report) {
        String place = report.flatMap(RankReport::longWait)
                .filter(wait -> state == State.WAITING)
                .map(wait -> " in " + wait.what())
                .orElse("");
        return new RankSnapshot(rank, state, state.condition + place, report);
    }

    private static State stateOf(Presence presence, Optional<RankReport> report) {
        return switch (presence) {
            case ABSENT -> State.ABSENT;
            case JOINING -> State.JOINING;
            case CLOSED -> State.CLOSED;
            case DEAD -> State.DEAD;
            case LIVE -> report.map(RankSnapshot::activityOf).orElse(State.SILENT);
        };
    }

    private static State activityOf(RankReport report) {
        if (report.longWait().isPresent()) {
            return State.WAITING;
        }
        return report.inside() ? State.CALLING : State.OUTSIDE;
    }

    /** The number may be from another PID namespace, so the process must also have the group's file mapped. */
    private static boolean isStopped(long process, Path statusFile) {
        try {
            String stat = procFile(process, "stat");
            return stat.regionMatches(true, stat.lastIndexOf(')'), ") T", 0, 3)
                    && procFile(process, "maps").contains("/" + statusFile.getFileName());
        } catch (IOException unseen) {
            return false;
        }
    }

    private static String procFile(long process, String name) throws IOException {
        return Files.readString(Path.of("/proc/" + process, name), StandardCharsets.ISO_8859_1);
    }
}
