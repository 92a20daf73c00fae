package io.muster.internal.comm;

import io.muster.internal.health.Failure;
import io.muster.internal.health.Network;
import io.muster.internal.p2p.Link;
import io.muster.internal.p2p.Links;
import io.muster.internal.p2p.PipeLink;
import io.muster.internal.plan.Topology;
import io.muster.internal.profile.Profiling;
import io.muster.internal.select.Selection;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.Region;
import io.muster.internal.shm.pipe.Pipe;
import io.muster.internal.shm.status.Doorbells;
import io.muster.internal.shm.status.StatusFile;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a finished join hands to its session, which then owns it.
 *
 * @param topology ranks of one node use shared memory, and all others the network
 * @param crowded whether the ranks on this machine outnumber the CPUs that they may use
 * @param cancelled polled during slow waits
 * @param onFailure told of the group's failure, once
 */
public record Membership(
        Settings settings,
        Selection selection,
        Topology topology,
        StatusFile status,
        Region region,
        Doorbells doorbells,
        @Nullable Network network,
        @Nullable Profiling profiling,
        boolean crowded,
        boolean launched,
        BooleanSupplier cancelled,
        Consumer<Failure> onFailure)
        implements Links {
    @Override
    public @Nullable Link to(int rank, boolean connect) {
        return network == null || topology.nodeOf(rank) == topology.nodeOf(status.rank())
                ? new PipeLink(new Pipe.Writer(region, doorbells, rank), new Pipe.Reader(region, doorbells, rank))
                : network.to(rank, connect);
    }
}
