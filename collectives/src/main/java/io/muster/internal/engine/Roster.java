package io.muster.internal.engine;

import io.muster.internal.plan.Topology;
import io.muster.internal.shm.Presence;
import io.muster.internal.shm.RankReport;
import io.muster.internal.shm.StatusFile;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one rank can find out about the others, from the status file if they are in it and else over the network. */
public final class Roster {
    private final StatusFile status;
    private final Topology topology;
    private final @Nullable Network network;

    Roster(StatusFile status, Topology topology, @Nullable Network network) {
        this.status = status;
        this.topology = topology;
        this.network = network;
    }

    /** Whether messages to this rank go through shared memory. */
    public boolean sharesNode(int rank) {
        return topology.nodeOf(rank) == topology.nodeOf(status.rank());
    }

    public Presence presence(int rank) {
        return network == null || isOnMachine(rank) ? status.presence(rank) : network.presence(rank);
    }

    /** Whether nothing of a gone rank's is still on its way. */
    boolean isDrained(int rank) {
        return network == null || sharesNode(rank) || network.isDrained(rank);
    }

    String causeOfDeath(int rank) {
        return network == null || isOnMachine(rank)
                ? "has died, or has exited without closing"
                : network.causeOfDeath(rank);
    }

    public Optional<RankReport> report(int rank) {
        Optional<byte[]> snapshot =
                network == null || isOnMachine(rank) ? Optional.of(status.snapshot(rank)) : network.snapshot(rank);
        return snapshot.map(RankReport::parse);
    }

    /** As in "is alive and outside Muster; its last call was barrier #3". */
    String describe(int rank) {
        Presence presence = presence(rank);
        Optional<RankReport> report = report(rank);
        String lastCall = report.map(RankReport::calls)
                .map(calls -> calls.isEmpty()
                        ? "; it has made no call"
                        : "; its last call was " + Mismatches.describeNumbered(calls.get(calls.size() - 1)))
                .orElse("");
        if (presence.isGone()) {
            return (presence == Presence.CLOSED ? "has closed" : causeOfDeath(rank)) + lastCall;
        }
        if (report.isEmpty()) {
            return "is alive but does not answer";
        }
        if (report.get().waitingSinceMillis() != 0) {
            return "is alive and waits in " + report.get().waitingIn();
        }
        return (report.get().inside() ? "is alive and in a call" : "is alive and outside Muster") + lastCall;
    }

    private boolean isOnMachine(int rank) {
        return status.state(rank) != Presence.ABSENT;
    }
}
