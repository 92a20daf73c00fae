package io.muster.internal.health;

import io.muster.internal.plan.Topology;
import io.muster.internal.shm.status.Presence;
import io.muster.internal.shm.status.RankReport;
import io.muster.internal.shm.status.StatusFile;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What one rank can find out about the others, from the status file if they are in it and else over the network. */
public final class Peers {
    private final StatusFile status;
    private final Topology topology;
    private final @Nullable Network network;

    Peers(StatusFile status, Topology topology, @Nullable Network network) {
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

    public Optional<RankReport> report(int rank) {
        Optional<byte[]> snapshot =
                network == null || isOnMachine(rank) ? Optional.of(status.snapshot(rank)) : network.snapshot(rank);
        return snapshot.map(RankReport::parse);
    }

    RankSnapshot snapshot(int rank) {
        Presence presence = presence(rank);
        Optional<RankReport> report = report(rank);
        return network == null || isOnMachine(rank)
                ? RankSnapshot.onThisMachine(rank, presence, report, status.path())
                : RankSnapshot.elsewhere(rank, presence, report, network.causeOfDeath(rank));
    }

    /** As in "is alive and outside Muster; its last call was barrier #3". */
    public String describe(int rank) {
        return snapshot(rank).describe();
    }

    /** Why ranks wait, in one line. It asks every rank. */
    String verdict() {
        return new Diagnosis(IntStream.range(0, status.size())
                        .mapToObj(this::snapshot)
                        .toList())
                .verdict();
    }

    /** Where these ranks could meet at this one; empty if they need no rendezvous, being all on this machine. */
    public String newRendezvous(BitSet ranks) {
        return network == null || ranks.stream().allMatch(this::isOnMachine) ? "" : network.newRendezvous();
    }

    /** See {@link StatusFile#lateRankBehind}. */
    public int lateRankBehind(int rank, Waitable wait) {
        return status.lateRankBehind(rank, wait.group().context(), wait.stalledCall());
    }

    public boolean isOnMachine(int rank) {
        return status.state(rank) != Presence.ABSENT;
    }
}
