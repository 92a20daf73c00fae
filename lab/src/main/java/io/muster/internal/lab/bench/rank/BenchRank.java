package io.muster.internal.lab.bench.rank;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.internal.lab.bench.BenchEvent;
import io.muster.internal.lab.bench.Pass;
import io.muster.internal.lab.bench.PassCodec;
import io.muster.internal.lab.bench.Ranking;
import io.muster.internal.lab.bench.Task;
import io.muster.internal.os.CpuTopology;
import io.muster.internal.os.Cpus;
import io.muster.internal.settings.Settings;
import io.muster.spi.Collective;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** The program that each rank of a benchmark runs. Rank 0 prints the findings. */
public final class BenchRank {
    private final Communicator control;
    private final Pass pass;
    private final PointTimer timer;
    private final int core;
    private final long start = System.nanoTime();
    private int begun;

    private BenchRank(Communicator control, Pass pass) throws IOException {
        this.control = control;
        this.pass = pass;
        int cpus = Math.min(Cpus.allowed().cardinality(), Cpus.quota());
        this.core = coreOf(control.rank(), pass.ranksPerHost(), cpus);
        boolean canSpin = pass.ranksPerHost().get(0) >= 2 && control.allreduce((long) cpus, Op.MIN) >= 2;
        long ranksPerCpu = (Collections.max(pass.ranksPerHost()) + cpus - 1L) / cpus;
        this.timer = new PointTimer(
                control, pass, new HopProbe(control, canSpin), (int) control.allreduce(ranksPerCpu, Op.MAX));
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Pass pass = PassCodec.pass(arguments);
        try (Communicator control =
                Muster.world().set(Settings.FALLBACK.name(), "silent").join()) {
            new BenchRank(control, pass).run();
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

    private void run() throws IOException, InterruptedException {
        tell(MachineProbe.describe(control.nodes()));
        onCore(timer::warmProbe);
        for (List<Task> tasks :
                Ranking.grouped(pass.tasks(), task -> task.point().collective()).values()) {
            if (isLate()) {
                return;
            }
            Collective collective = tasks.get(0).point().collective();
            Map<String, Communicator> joins = new LinkedHashMap<>();
            for (Task task : tasks) {
                task.contenders().forEach(name -> joins.computeIfAbsent(name, unused -> join(collective, name)));
            }
            onCore(() -> measure(collective, tasks, joins));
            control.barrier();
            joins.values().forEach(Communicator::close);
        }
    }

    private static Communicator join(Collective collective, String contender) {
        Muster.Group group = Muster.world();
        if (!contender.equals(Task.UNFORCED)) {
            group.set(Settings.forcedAlgorithm(collective).name(), contender);
        }
        return group.join();
    }

    private void measure(Collective collective, List<Task> tasks, Map<String, Communicator> joins) {
        timer.prime(collective, joins);
        for (Task task : tasks) {
            if (isLate()) {
                return;
            }
            tell(new BenchEvent.Started(task.point(), ++begun, pass.tasks().size()));
            Map<String, Communicator> chosen = new LinkedHashMap<>(joins);
            chosen.keySet().retainAll(task.contenders());
            timer.measure(task.point(), chosen).forEach(this::tell);
        }
    }

    private boolean isLate() {
        return (double) control.allreduce(System.nanoTime() - start, Op.MAX) / 1e9
                > pass.effort().limitSeconds();
    }

    /** Binds a thread of its own, as the threads that a later join starts would inherit this one's binding. */
    private void onCore(Runnable work) throws InterruptedException {
        FutureTask<Boolean> task = new FutureTask<>(() -> {
            if (core >= 0) {
                Cpus.bindCurrentThread(CpuTopology.Level.CORE, core);
            }
            work.run();
            return true;
        });
        new Thread(task, "bench").start();
        try {
            task.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getCause());
        }
    }

    private void tell(BenchEvent finding) {
        if (control.rank() == 0) {
            System.out.println(PassCodec.line(finding));
        }
    }
}
