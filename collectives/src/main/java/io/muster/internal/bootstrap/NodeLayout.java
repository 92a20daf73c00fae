package io.muster.internal.bootstrap;

import io.muster.internal.plan.Topology;
import io.muster.internal.settings.Settings;

/** Divides machines into nodes. A machine is one node, unless the settings ask for TCP within it. */
final class NodeLayout {
    private NodeLayout() {}

    static int perMachine(int ranks, Settings settings) {
        boolean allTcp = settings.get(Settings.TRANSPORT).equals("tcp");
        return allTcp ? ranks : Math.min(ranks, settings.get(Settings.NUM_CLIQUES));
    }

    /** Ranks with equal labels share a machine. */
    static Topology of(int[] machineLabels, Settings settings) {
        Topology machines = new Topology(machineLabels);
        int[] labels = new int[machineLabels.length];
        for (int machine = 0; machine < machines.nodes(); machine++) {
            int[] ranks = machines.members(machine);
            Topology cliques = Topology.cliques(
                    ranks.length, perMachine(ranks.length, settings), settings.get(Settings.CLIQUES_BY_BLOCK));
            for (int index = 0; index < ranks.length; index++) {
                labels[ranks[index]] = ranks[cliques.members(cliques.nodeOf(index))[0]];
            }
        }
        return new Topology(labels);
    }
}
