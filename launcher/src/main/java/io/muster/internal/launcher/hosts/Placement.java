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
        checkCount(host, count);
    }

    /** Fills the slots of each host in turn, and goes round again while ranks are left, up to each host's maximum. */
    public static List<Placement> on(List<Host> named, int ranks) throws IOException {
        List<Host> hosts = new ArrayList<>();
        int localIndex = -1;
        for (Host host : named) {
            boolean local = host.destination().equals(host.name()) && LocalAddresses.isThisMachine(host.name());
            if (local && localIndex >= 0) {
                hosts.set(localIndex, hosts.get(localIndex).plus(host));
            } else {
                if (local) localIndex = hosts.size();
                hosts.add(host);
            }
        }
        int[] counts = counts(hosts, ranks);
        List<Placement> placements = new ArrayList<>();
        for (int i = 0, next = 0; next < ranks; next += counts[i++]) {
            placements.add(new Placement(hosts.get(i), i == localIndex, next, counts[i]));
        }
        return placements;
    }

    private static int[] counts(List<Host> hosts, int ranks) {
        long room = hosts.stream().mapToLong(Host::mostRanks).sum();
        if (ranks > room) {
            throw new IllegalArgumentException("cannot run " + ranks + " ranks: the hosts' max_slots allow " + room
                    + "; run fewer, add hosts, or raise max_slots");
        }
        int[] counts = new int[hosts.size()];
        for (int left = ranks, i = 0; left > 0; i = (i + 1) % counts.length) {
            Host host = hosts.get(i);
            int more = Math.min(left, Math.min(host.slots(), host.mostRanks() - counts[i]));
            counts[i] += more;
            left -= more;
            if (more > 0) checkCount(host, counts[i]);
        }
        return counts;
    }

    private static void checkCount(Host host, int count) {
        if (count < 1 || count > Layout.MOST_RANKS_PER_MACHINE) {
            throw new IllegalArgumentException("cannot run " + count + " ranks on " + host.name()
                    + ": a host runs 1 to " + Layout.MOST_RANKS_PER_MACHINE);
        }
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
