package io.muster.internal.lab.bench.rank;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.internal.lab.bench.BenchEvent;
import io.muster.internal.lab.bench.ForkCodec;
import io.muster.internal.lab.bench.ForkPlan;
import io.muster.internal.lab.bench.Ranking;
import io.muster.internal.lab.bench.Task;
import io.muster.internal.os.CpuTopology;
import io.muster.internal.os.Cpus;
import io.muster.internal.settings.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;

/** The program that each rank of a benchmark runs. Rank 0 prints the findings. */
public final class BenchRank {
    /** Brief sweeps before the compilers set in. The second shows them what a communicator does when it is new. */
    private static final int REHEARSALS = 2;

    private final Communicator control;
    private final ForkPlan plan;
    private final PointTimer timer;
    private final int core;
    private final long start = System.nanoTime();

    /** The same on every rank, and another in every fork. */
    private final Random random;

    private int visits;

    private BenchRank(Communicator control, ForkPlan plan) throws IOException {
        this.control = control;
        this.plan = plan;
        this.random = new Random(control.allreduce(new Random().nextLong(), Op.BXOR));
        int cpus = Math.min(Cpus.allowed().cardinality(), Cpus.quota());
        // A progress thread inherits its caller's binding, and could then only take turns with it.
        boolean binds = !Settings.ofProcess(Map.of()).get(Settings.PROGRESS).equals("background");
        this.core = binds ? coreOf(control.rank(), plan.ranksPerHost(), cpus) : -1;
        long ranksPerCpu = (Collections.max(plan.ranksPerHost()) + cpus - 1L) / cpus;
        int mostPerCpu = (int) control.allreduce(ranksPerCpu, Op.MAX);
        // Where ranks share CPUs, a probe would time the scheduler.
        boolean canSpin = plan.ranksPerHost().get(0) >= 2 && mostPerCpu == 1;
        WarmUp warmUp = new WarmUp(control, plan.effort(), mostPerCpu);
        this.timer = new PointTimer(control, plan, new HopProbe(control, canSpin), warmUp, random);
    }

    public static void main(String[] arguments) throws IOException {
        ForkPlan plan = ForkCodec.plan(arguments);
        try (Communicator control =
                Muster.world().set(Settings.FALLBACK.name(), "silent").join()) {
            new BenchRank(control, plan).run();
        }
    }

    /** The rank's place on its host, or -1 where ranks outnumber CPUs. */
    private static int coreOf(int rank, List<Integer> ranksPerHost, int cpus) {
        int place = rank;
        int host = 0;
        while (place >= ranksPerHost.get(host)) {
            place -= ranksPerHost.get(host++);
        }
        return ranksPerHost.get(host) <= cpus ? place : -1;
    }

    private void run() throws IOException {
        tell(MachineProbe.describe(control.nodes()));
        // Before the contenders join, since a join shapes its trees by the affinity of the joining thread.
        if (core >= 0) {
            Cpus.bindCurrentThread(CpuTopology.Level.CORE, core);
        }
        for (List<Task> tasks :
                Ranking.grouped(plan.tasks(), task -> task.point().benchmark()).values()) {
            if (isLate()) {
                return;
            }
            measure(tasks.stream().map(PointRounds::new).collect(Collectors.toCollection(ArrayList::new)));
        }
    }

    /**
     * Where a communicator's memory lies changes its times by as much as many algorithms differ, so each sweep joins
     * anew, in another order.
     */
    private void measure(List<PointRounds> points) {
        int sweeps = plan.effort().sweeps();
        for (int sweep = -Math.min(REHEARSALS, sweeps); sweep < sweeps; sweep++) {
            Map<String, Communicator> joins = join(points);
            if (sweep == 0 && !points.isEmpty()) {
                timer.prime(points.get(0).point().benchmark(), joins);
            }
            for (PointRounds point : List.copyOf(points)) {
                if (sweep <= 0 && isLate()) {
                    points.remove(point);
                } else if (sweep < 0) {
                    timer.rehearse(point, joins);
                } else {
                    tell(new BenchEvent.Started(
                            point.point(),
                            (double) visits++ / sweeps / plan.tasks().size()));
                    timer.measure(point, joins, sweep == 0);
                    if (sweep == sweeps - 1) {
                        timer.findings(point).forEach(this::tell);
                    }
                }
            }
            control.barrier();
            joins.values().forEach(Communicator::close);
        }
    }

    private Map<String, Communicator> join(List<PointRounds> points) {
        List<String> names = points.stream()
                .flatMap(point -> point.contenders().stream())
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(names, random);
        Map<String, Communicator> joins = new LinkedHashMap<>();
        for (String name : names) {
            Muster.Group group = Muster.world();
            if (!name.equals(Task.UNFORCED)) {
                group.set(
                        Settings.forcedAlgorithm(points.get(0).point().collective())
                                .name(),
                        name);
            }
            joins.put(name, group.join());
        }
        return joins;
    }

    private boolean isLate() {
        return (double) control.allreduce(System.nanoTime() - start, Op.MAX) / 1e9
                > plan.effort().limitSeconds();
    }

    private void tell(BenchEvent finding) {
        if (control.rank() == 0) {
            System.out.println(ForkCodec.line(finding));
        }
    }
}
