package io.muster.internal.launcher.job;

import io.muster.internal.launcher.hosts.Placement;
import io.muster.internal.launcher.node.Event;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rank that failed first. That need not be the first to exit: its peers may notice, throw and exit while it
 * still prints its stack trace. So each exit names its cause, and the causes are followed back.
 */
final class Failures {
    private static final int SIGNAL_BASE = 128;
    private static final Map<Integer, String> SIGNALS = Map.of(
            1, "SIGHUP", 2, "SIGINT", 3, "SIGQUIT", 4, "SIGILL", 6, "SIGABRT", 7, "SIGBUS", 9, "SIGKILL", 11, "SIGSEGV",
            13, "SIGPIPE", 15, "SIGTERM");

    private final List<Placement> placements;
    private final Map<Integer, Event.Exited> exits = new LinkedHashMap<>();
    private final boolean keepsGoing;
    private boolean any;

    /** In a job that {@code keepsGoing}, a failure does not count if other ranks have gone on without that rank. */
    Failures(List<Placement> placements, boolean keepsGoing) {
        this.placements = placements;
        this.keepsGoing = keepsGoing;
    }

    void add(Event.Exited exit) {
        exits.putIfAbsent(exit.rank(), exit);
        any |= exit.status() != 0;
    }

    boolean any() {
        return any;
    }

    /** Whether a rank's JVM refused its options or did not find the program, which a restart would not mend. */
    boolean blamesCommandLine() {
        return exits.values().stream().anyMatch(exit -> !exit.started() && (exit.status() == 1 || exit.status() == 2));
    }

    /** The job's failure, if it has one. While {@code patient}, there is none until the rank that caused it exits. */
    Optional<Event.Broken> verdict(boolean patient) {
        Event.Exited blamed = any ? firstThatCounts() : null;
        if (blamed == null) return Optional.empty();
        Set<Integer> visited = new HashSet<>(Set.of(blamed.rank()));
        while (blamed.cause() != Event.NO_RANK && visited.add(blamed.cause())) {
            Event.Exited cause = exits.get(blamed.cause());
            if (cause == null && patient) return Optional.empty();
            if (cause == null || cause.status() == 0) {
                String fate = cause == null ? " left the job without exiting" : " left the job early with status 0";
                return Optional.of(
                        new Event.Broken(name(blamed.cause()) + fate + ", so " + describe(blamed), blamed.status()));
            }
            blamed = cause;
        }
        return Optional.of(new Event.Broken(describe(blamed), blamed.status()));
    }

    private Event.@Nullable Exited firstThatCounts() {
        Set<Integer> survived = new HashSet<>();
        for (Event.Exited exit : keepsGoing ? exits.values() : List.<Event.Exited>of()) {
            for (int rank : exit.survived()) survived.add(rank);
            if (exit.status() == 0) survived.add(exit.cause());
        }
        // The two sides of a split network have each gone on without the other.
        if (exits.values().stream().allMatch(exit -> exit.status() != 0) && survived.containsAll(exits.keySet())) {
            survived.clear();
        }
        return exits.values().stream()
                .filter(exit -> exit.status() != 0 && !survived.contains(exit.rank()))
                .findFirst()
                .orElse(null);
    }

    String describe(Event.Exited exit) {
        String signal = SIGNALS.get(exit.status() - SIGNAL_BASE);
        String how = signal == null
                ? " exited with status " + exit.status()
                : " was killed by " + signal + " (status " + exit.status() + ")";
        return name(exit.rank()) + how + exit.advice();
    }

    private String name(int rank) {
        for (Placement placement : placements) {
            if (placement.holds(rank) && (placements.size() > 1 || !placement.local())) {
                return "rank " + rank + " on " + placement.host().name();
            }
        }
        return "rank " + rank;
    }
}
