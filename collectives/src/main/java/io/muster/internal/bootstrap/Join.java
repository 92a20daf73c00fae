package io.muster.internal.bootstrap;

import io.muster.internal.comm.CommState;
import io.muster.internal.comm.Membership;
import io.muster.internal.comm.Session;
import io.muster.internal.health.Failure;
import io.muster.internal.health.LostRanks;
import io.muster.internal.net.RendezvousAddress;
import io.muster.internal.net.RendezvousException;
import io.muster.internal.os.AddressSpace;
import io.muster.internal.os.CpuTopology;
import io.muster.internal.os.Membarrier;
import io.muster.internal.os.OsException;
import io.muster.internal.os.Place;
import io.muster.internal.os.RawAccess;
import io.muster.internal.plan.Topology;
import io.muster.internal.profile.Profiling;
import io.muster.internal.select.Selection;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.CacheBypass;
import io.muster.internal.shm.Layout;
import io.muster.internal.shm.Region;
import io.muster.internal.shm.status.Doorbells;
import io.muster.internal.shm.status.StatusFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Forms a group: all enter the status file, check that they agree, map the region, and unlink it. */
public final class Join {
    /** Unless the setting says otherwise, a machine's heaps share this many addresses, up to a most for each. */
    private static final long HEAP_BYTES_PER_MACHINE = 256L << 30;

    private static final long LARGEST_DEFAULT_HEAP = 64L << 30;

    private static final int MOST_THREADS = 64;

    private final JoinRequest request;
    private final Settings settings;
    private final Selection selection;

    private Join(JoinRequest request) {
        this.request = request;
        Map<String, String> overrides = new HashMap<>(request.settings());
        // The launcher's rendezvous is at the job's rank 0, and so of no use to a group that some ranks form.
        if (!request.launched() && System.getenv("MUSTER_JOB") != null) {
            overrides.putIfAbsent(Settings.RENDEZVOUS.name(), "");
        }
        settings = Settings.ofProcess(overrides);
        selection = new Selection(settings);
    }

    /**
     * Joins, and returns the communicator of the whole group.
     *
     * @throws Failure if the group does not form
     * @throws OsException if this machine refuses something
     */
    public static CommState join(JoinRequest request) {
        RawAccess.require();
        Membarrier.registerInBackground();
        Join join = new Join(request);
        try (Bootstrap bootstrap = join.chooseBootstrap()) {
            return Session.open(join.form(bootstrap));
        } catch (Failure failure) {
            join.noteFailure(failure);
            throw new Failure(failure.kind(), failure.rank(), failure.getMessage() + join.inheritanceAdvice());
        } catch (OsException refusal) {
            throw new OsException(refusal.getMessage() + join.inheritanceAdvice());
        }
    }

    private String inheritanceAdvice() {
        return request.launched()
                ? Launch.detect(System.getenv()).map(Launch::inheritanceAdvice).orElse("")
                : "";
    }

    private Bootstrap chooseBootstrap() {
        RankInfo info = RankInfo.ofThisRank(settings, selection, largestRegion());
        Optional<RendezvousAddress> address = settings.find(Settings.RENDEZVOUS).map(RendezvousAddress::parse);
        Optional<Launch> spread =
                Launch.detect(request.launched() ? System.getenv() : Map.of()).filter(Launch::spansNodes);
        if (address.isPresent() && request.size() > 1) {
            return new RendezvousBootstrap(
                    request, settings, info, spread.isPresent() ? address.get().acrossHosts() : address.get());
        }
        if (spread.isPresent()) {
            throw spread.get().needsRendezvous();
        }
        return new DirectoryBootstrap(request, settings, info);
    }

    private Membership form(Bootstrap bootstrap) {
        StatusFile status = null;
        Region region = null;
        try {
            status = bootstrap.enter();
            int[] local = bootstrap.awaitEntered(status);
            List<RankInfo> infos = bootstrap.infosOf(local);

            region = Region.open(
                    status.regionPath(),
                    local,
                    status.rank(),
                    heapBytes(infos),
                    bypassMode(),
                    numaNode(bootstrap.info));
            Profiling profiling = Profiling.start(
                    settings,
                    request.settings(),
                    status,
                    request.origin().ranks(),
                    request.origin().launched());
            status.markLive();
            Topology topology = NodeLayout.of(bootstrap.awaitMapped(status, local), settings);
            region.unlink();

            boolean crowded = RankInfo.areCrowded(infos);
            Doorbells doorbells = new Doorbells(status, infos.stream().allMatch(RankInfo::hasMembarrier), crowded);
            return new Membership(
                    settings,
                    selection,
                    topology,
                    status,
                    region,
                    doorbells,
                    topology.nodes() == 1 ? null : bootstrap.connect(status, doorbells),
                    profiling,
                    crowded,
                    request.launched(),
                    request.cancelled(),
                    this::noteFailure);
        } catch (IOException | RuntimeException e) {
            RuntimeException cause = unchecked(e);
            bootstrap.abandon(String.valueOf(cause.getMessage()).replaceFirst("\\.$", ""));
            if (region != null) {
                region.close();
            }
            if (status != null) {
                status.fail(
                        cause instanceof Failure failure
                                ? failure.encode()
                                : Bootstrap.refusal("rank " + request.rank() + ": " + cause.getMessage()));
                status.close();
            }
            throw cause;
        }
    }

    private RuntimeException unchecked(Exception e) {
        if (e instanceof RendezvousException failed) {
            return RendezvousBootstrap.failureOf(failed, request.name());
        }
        return e instanceof RuntimeException unchecked
                ? unchecked
                : new OsException("cannot open a socket: " + e.getMessage() + ". Check ulimit -n and the network.");
    }

    private CacheBypass.Mode bypassMode() {
        return CacheBypass.Mode.valueOf(settings.get(Settings.CACHE_BYPASS).toUpperCase(Locale.ROOT));
    }

    /** An embedded rank leaves its pages to the kernel, since its host may forbid the system call. */
    private int numaNode(RankInfo own) {
        boolean matters = request.launched() && CpuTopology.ofThisMachine().hasSeveralNumaNodes();
        return matters ? own.place().numaNode() : Place.ANY;
    }

    private long heapBytes(List<RankInfo> infos) {
        long room = Long.MAX_VALUE;
        for (RankInfo info : infos) {
            room = Math.min(room, info.largestRegion());
        }
        long fitting = Math.min(HEAP_BYTES_PER_MACHINE, room - infos.size() * Layout.memberBytes(infos.size()));
        long share = Math.min(LARGEST_DEFAULT_HEAP, fitting / infos.size()) & -Layout.PAGE_ALIGNMENT;
        return settings.find(Settings.SHARED_HEAP).orElse(Math.max(Layout.PAGE_ALIGNMENT, share));
    }

    /** Leaves addresses for another join. The ranks of a group that was not launched may be threads of this process. */
    private long largestRegion() {
        int regions = request.launched() ? 2 : Math.max(2, Math.min(request.size(), MOST_THREADS));
        return Math.min(AddressSpace.largestFile(), AddressSpace.largestMapping(regions, 2 * HEAP_BYTES_PER_MACHINE));
    }

    private void noteFailure(Failure failure) {
        if (request.origin().launched() && failure.rank() != Failure.NO_RANK) {
            LostRanks.noteCause(request.origin().ranks().applyAsInt(failure.rank()));
        }
    }
}
