package io.muster.internal.launcher.hosts;

import io.muster.internal.shm.Layout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The consecutive ranks that one host runs.
 *
 * @param local whether the host is this machine, which needs no ssh
 */
public record Placement(Host host, boolean local, int firstRank, int count) {

    /** All ranks on this machine. */
    public static List<Placement> here(int ranks) {
        return List.of(new Placement(new Host("localhost", ranks), true, 0, ranks));
    }

    public Placement {
        if (count < 1 || count > Layout.MOST_RANKS_PER_MACHINE) {
            throw new IllegalArgumentException("cannot run " + count + " ranks on " + host.name()
                    + ": a host runs 1 to " + Layout.MOST_RANKS_PER_MACHINE);
        }
    }

    /** Fills the slots of each host in turn, and goes round again while ranks are left. */
    public static List<Placement> on(List<Host> named, int ranks) throws IOException {
        List<Host> hosts = new ArrayList<>();
        int localIndex = -1;
        for (Host host : named) {
            boolean local = host.destination().equals(host.name()) && LocalAddresses.isThisMachine(host.name());
            if (local && localIndex >= 0) {
                Host first = hosts.get(localIndex);
                hosts.set(localIndex, new Host(first.destination(), first.slots() + host.slots()));
            } else {
                if (local) localIndex = hosts.size();
                hosts.add(host);
            }
        }
        int rounds = ranks / slots(hosts);
        int rest = ranks % slots(hosts);
        List<Placement> placements = new ArrayList<>();
        for (int i = 0, next = 0; next < ranks; i++) {
            Host host = hosts.get(i);
            int extra = Math.min(rest, host.slots());
            int count = rounds * host.slots() + extra;
            placements.add(new Placement(host, i == localIndex, next, count));
            rest -= extra;
            next += count;
        }
        return placements;
    }

    public static int slots(List<Host> hosts) {
        return hosts.stream().mapToInt(Host::slots).sum();
    }

    public boolean holds(int rank) {
        return rank >= firstRank && rank < firstRank + count;
    }

    /** One line, as in {@code node1: ranks 0-3 (ssh)}. */
    public String describe() {
        String ranks = count == 1 ? "rank " + firstRank : "ranks " + firstRank + "-" + (firstRank + count - 1);
        return host.destination() + ": " + ranks + (local ? " (local)" : " (ssh)");
    }
}
