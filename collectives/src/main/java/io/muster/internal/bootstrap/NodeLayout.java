package io.muster.internal.bootstrap;

import io.muster.internal.plan.Topology;
import io.muster.internal.settings.MachineShape;
import io.muster.internal.settings.Settings;

/** Divides machines into nodes. A machine is one node, unless the settings ask for TCP within it. */
public final class NodeLayout {
    private NodeLayout() {}

    static int perMachine(int ranks, Settings settings) {
        boolean allTcp = settings.get(Settings.TRANSPORT).equals("tcp");
        return allTcp ? ranks : Math.min(ranks, settings.get(Settings.NUM_CLIQUES));
    }

    /** Takes a topology whose nodes are machines. */
    public static Topology of(Topology machines, Settings settings) {
        int[] labels = new int[machines.ranks()];
        for (int machine = 0; machine < machines.nodes(); machine++) {
            int[] ranks = machines.members(machine);
            Topology cliques = Topology.cliques(
                    ranks.length, perMachine(ranks.length, settings), settings.get(Settings.CLIQUES_BY_BLOCK));
            for (int index = 0; index < ranks.length; index++) {
                labels[ranks[index]] = ranks[cliques.members(cliques.nodeOf(index))[0]];
            }
        }
        return placed(machines, settings).regrouped(labels);
    }

    /** Lets the setting {@code topology}, if there is one, stand in for the places. */
    public static Topology placed(Topology machines, Settings settings) {
        MachineShape shape = settings.find(Settings.TOPOLOGY).orElse(null);
        return shape == null ? machines : machines.placed(shape::placeOf);
    }
}
