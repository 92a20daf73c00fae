package io.muster.internal.launcher.job;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.muster.internal.launcher.hosts.Placement;
import io.muster.internal.launcher.node.Event;
import io.muster.internal.launcher.node.LocalNode;
import io.muster.internal.launcher.node.Node;
import io.muster.internal.launcher.node.NodeJob;
import io.muster.internal.launcher.node.RemoteNode;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a job's ranks once. Output is written by the threads that read it; all else happens on the caller's. */
final class JobAttempt {
    /** How long a rank that others blame has to exit with a status of its own. */
    private static final long CAUSE_SECONDS = 5;

    /** How long stopped nodes have to say that they have finished. Only one that is cut off needs it all. */
    private static final long STOP_SECONDS = 10;

    private final JobSpec spec;
    private final int number;
    private final Consumer<Event> output;
    private final Failures failures;
    private final List<Node> nodes = new ArrayList<>();
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final AtomicInteger recordingsInHand = new AtomicInteger();
    private volatile boolean started;
    private int finishedNodes;

    /** {@code output} takes lines, notes and recordings, from any thread. */
    JobAttempt(JobSpec spec, int number, Consumer<Event> output) {
        this.spec = spec;
        this.number = number;
        this.output = output;
        failures = new Failures(spec.placements(), spec.keepsGoing());
    }

    /** Returns once the ranks have ended, with why the job failed if it did. */
    Optional<Event.Broken> run() throws IOException, InterruptedException {
        try {
            connect();
            Optional<Event.Broken> failure = awaitOutcome();
            if (failure.isPresent()) awaitStop();
            return failure;
        } finally {
            nodes.forEach(Node::stop);
        }
    }

    /** Any thread may call it. */
    void post(Event event) {
        events.add(event);
    }

    boolean blamesCommandLine() {
        return failures.blamesCommandLine();
    }

    private void connect() throws IOException {
        for (Placement placement : spec.placements()) {
            Consumer<Event> receiver = event -> receive(event, placement);
            nodes.add(
                    placement.local()
                            ? new LocalNode(receiver, Redirect.INHERIT)
                            : RemoteNode.connect(spec.ssh(), placement.host().destination(), receiver));
        }
        if (nodes.size() == 1) {
            start(null);
        } else {
            nodes.get(0).findRendezvous(spec.placements().get(0).host().name());
        }
    }

    private void start(@Nullable String rendezvous) throws IOException {
        Map<String, String> environment = RankEnvironment.of(spec, number, rendezvous);
        started = true;
        String directory = System.getProperty("user.dir");
        for (int i = 0; i < nodes.size(); i++) {
            Placement ranks = spec.placements().get(i);
            NodeJob job = new NodeJob(
                    spec.program(),
                    ranks.firstRank(),
                    ranks.count(),
                    spec.program().dialect().classPath(),
                    spec.options(),
                    environment,
                    directory);
            nodes.get(i).start(job);
        }
    }

    /** Returns when all ranks have ended, or as soon as it is known why the job has failed. */
    private Optional<Event.Broken> awaitOutcome() throws IOException, InterruptedException {
        while (finishedNodes < nodes.size() && (!failures.any() || mayGoOn())) {
            Event event = count(events.take());
            if (event instanceof Event.Broken broken) return Optional.of(broken);
            if (event instanceof Event.Rendezvous rendezvous) start(rendezvous.candidates());
            if (event instanceof Event.Signalled) nodes.forEach(Node::signal);
            if (event instanceof Event.Exited exit && exit.status() != 0 && mayGoOn()) {
                output.accept(new Event.Note(failures.describe(exit)));
            }
        }
        long deadline = System.nanoTime() + SECONDS.toNanos(CAUSE_SECONDS);
        while (finishedNodes < nodes.size() && failures.verdict(true).isEmpty()) {
            Event event = next(deadline);
            if (event == null) break;
            if (event instanceof Event.Broken broken) return Optional.of(broken);
        }
        return failures.verdict(false);
    }

    private boolean mayGoOn() {
        return spec.keepsGoing() && !failures.blamesCommandLine();
    }

    private void awaitStop() throws InterruptedException {
        nodes.forEach(Node::stop);
        long deadline = System.nanoTime() + SECONDS.toNanos(STOP_SECONDS);
        // What stopped ranks exit with says nothing about the job.
        while (finishedNodes < nodes.size()) {
            Event event = events.poll(deadline - System.nanoTime(), NANOSECONDS);
            if (event == null && recordingsInHand.get() == 0 && events.isEmpty()) return;
            // A large trace takes longer to write than a stop may.
            if (event == null || event instanceof Event.Reported) {
                deadline = System.nanoTime() + SECONDS.toNanos(STOP_SECONDS);
            }
            if (event instanceof Event.Finished) finishedNodes++;
        }
    }

    private @Nullable Event next(long deadline) throws InterruptedException {
        Event event = events.poll(deadline - System.nanoTime(), NANOSECONDS);
        return event == null ? null : count(event);
    }

    private Event count(Event event) {
        if (event instanceof Event.Finished) finishedNodes++;
        if (event instanceof Event.Exited exit) failures.add(exit);
        return event;
    }

    /** Writing on the reader's thread makes a slow consumer slow the ranks down, so nothing piles up here. */
    private void receive(Event event, Placement from) {
        if (event instanceof Event.Lines || event instanceof Event.Note) {
            output.accept(event);
        } else if (event instanceof Event.Recorded) {
            recordingsInHand.incrementAndGet();
            try {
                output.accept(event);
            } finally {
                events.add(new Event.Reported());
                recordingsInHand.decrementAndGet();
            }
        } else if (event instanceof Event.HostLost lost) {
            lose(from, lost.reason());
        } else {
            events.add(event);
        }
    }

    private void lose(Placement host, Event.Broken reason) {
        if (!spec.keepsGoing() || !started) {
            events.add(reason);
            return;
        }
        output.accept(new Event.Note(reason.message()));
        for (int rank = host.firstRank(); host.holds(rank); rank++) {
            events.add(new Event.Exited(rank, reason.status(), Event.NO_RANK));
        }
    }
}
