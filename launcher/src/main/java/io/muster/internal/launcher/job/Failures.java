package io.muster.internal.launcher.job;

import io.muster.internal.launcher.hosts.Placement;
import io.muster.internal.launcher.node.Event;
import java.util.HashMap;
import java.util.HashSet;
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
    private final Map<Integer, Event.Exited> exits = new HashMap<>();
    private Event.@Nullable Exited firstSeen;

    Failures(List<Placement> placements) {
        this.placements = placements;
    }

    void add(Event.Exited exit) {
        exits.put(exit.rank(), exit);
        if (firstSeen == null && exit.status() != 0) firstSeen = exit;
    }

    boolean any() {
        return firstSeen != null;
    }

    /** The job's failure, if it has one. While {@code patient}, there is none until the rank that caused it exits. */
    Optional<Event.Broken> verdict(boolean patient) {
        Event.Exited blamed = firstSeen;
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

    private String describe(Event.Exited exit) {
        String signal = SIGNALS.get(exit.status() - SIGNAL_BASE);
        String how = signal == null
                ? " exited with status " + exit.status()
                : " was killed by " + signal + " (status " + exit.status() + ")";
        return name(exit.rank()) + how;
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
