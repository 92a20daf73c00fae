package io.muster.internal.comm;

import io.muster.internal.call.BoardSections;
import io.muster.internal.call.Counters;
import io.muster.internal.call.JoinContext;
import io.muster.internal.health.Health;
import io.muster.internal.health.Network;
import io.muster.internal.health.RankGroup;
import io.muster.internal.plan.Topology;
import io.muster.internal.profile.Profiling;
import io.muster.internal.profile.Recorder;
import io.muster.internal.progress.ProgressEngine;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.heap.SharedHeap;
import io.muster.internal.shm.status.CpuPeers;
import io.muster.internal.shm.status.StatusFile;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/** One rank's part in one join: what it has mapped and connected, and the communicators that use that. */
public final class Session {
    public static final int MOST_COMMUNICATORS = 4096;

    private final Membership membership;
    private final SharedHeap heap;
    private final Health health;
    private final JoinContext context;
    private final AtomicBoolean shrinking = new AtomicBoolean();
    private final Set<CommState> communicators = new HashSet<>();

    private Session(Membership membership) {
        this.membership = membership;
        StatusFile status = membership.status();
        Topology topology = membership.topology();
        Settings settings = membership.settings();
        heap = new SharedHeap(membership.region(), status.record());
        health = new Health(status, membership.doorbells(), topology, membership.network());
        CpuPeers cpuPeers = new CpuPeers(
                status, topology.members(topology.nodeOf(status.rank())), membership.crowded(), membership.launched());
        Profiling profiling = membership.profiling();
        Recorder recorder = profiling == null ? null : profiling.recorder();
        context = new JoinContext(
                new ProgressEngine(health, membership, settings, cpuPeers, membership.cancelled(), recorder),
                membership.selection(),
                new Counters(),
                new BoardSections(membership.region(), heap, membership.doorbells()),
                settings.get(Settings.REPRODUCIBLE));
    }

    /** Takes a finished join over, and returns the communicator of all its ranks. */
    public static CommState open(Membership membership) {
        Session session = new Session(membership);
        session.health.onFailure(cause -> {
            session.heap.freeze();
            session.engine().dropAllOperands();
            membership.onFailure().accept(cause);
        });
        return session.add(
                "world", 0, IntStream.range(0, membership.status().size()).toArray());
    }

    public Membership membership() {
        return membership;
    }

    /** Its addresses are valid while it is reachable. */
    public SharedHeap heap() {
        return heap;
    }

    public Health health() {
        return health;
    }

    public ProgressEngine engine() {
        return context.engine();
    }

    public JoinContext context() {
        return context;
    }

    /** The shared memory that this rank has reserved, its shared spans included. */
    public long sharedBytes() {
        context.boards().collect();
        return heap.reservedBytes();
    }

    /** The private memory off the heap that holds early messages and algorithms' scratch. */
    public synchronized long privateBytes() {
        return engine().messages().unexpectedBytes()
                + communicators.stream()
                        .mapToLong(each -> each.dispatcher().executor().scratchBytes())
                        .sum();
    }

    /** Leaves the group without waiting for it. A thread that is still in a call throws. */
    void close() {
        if (health.record().isInside()) {
            health.abort("was closed in the middle of a call.");
        }
        // Before any thread returns from a close and releases spans, which other ranks may still be reading.
        heap.freeze();
        if (!health.close()) {
            return;
        }
        engine().stop();
        if (membership.settings().find(Settings.DUMP_COUNTERS).equals(Optional.of(health.rank()))) {
            System.err.print(context.counters().table());
        }
        Network network = membership.network();
        if (network != null) {
            network.close();
        }
        Profiling profiling = membership.profiling();
        if (profiling == null) {
            membership.status().close();
        } else {
            profiling.leave(membership.status());
        }
        engine().dropAllOperands();
        engine().gate().defer(this::releaseMemory);
    }

    private synchronized void releaseMemory() {
        membership.region().close();
        communicators.forEach(each -> each.dispatcher().executor().releaseScratch());
    }

    /** True for the first thread that asks to shrink. */
    public boolean claimShrink() {
        return !shrinking.getAndSet(true);
    }

    synchronized boolean hasRoom() {
        return communicators.size() < MOST_COMMUNICATORS;
    }

    synchronized CommState add(String name, long contextId, int[] worldRanks) {
        CommState state =
                new CommState(this, new RankGroup(name, contextId, worldRanks, health.rank(), membership.topology()));
        communicators.add(state);
        return state;
    }

    synchronized boolean remove(CommState state) {
        return communicators.remove(state);
    }
}
