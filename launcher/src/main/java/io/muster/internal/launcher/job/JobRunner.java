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
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Runs one job to its end. Output is written by the threads that read it; all else happens on the caller's. */
public final class JobRunner {
    /** How long a rank that others blame has to exit with a status of its own. */
    private static final long CAUSE_SECONDS = 5;

    /** How long stopped nodes have to say that they have finished. Only one that is cut off needs it all. */
    private static final long STOP_SECONDS = 10;

    /** How long a signal to the launcher waits for the job's end. Ranks that remain then see the launcher gone. */
    private static final long SIGNAL_SECONDS = 4;

    /** As in {@code muster run ... | head}, where other commands end silently with the status of SIGPIPE. */
    private static final Event.Broken READER_LEFT = new Event.Broken("Broken pipe", 141);

    private final JobSpec spec;
    private final Output output;
    private final Failures failures;
    private final List<Node> nodes = new ArrayList<>();
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final CountDownLatch ended = new CountDownLatch(1);
    private int finishedNodes;

    private JobRunner(JobSpec spec, Output output) {
        this.spec = spec;
        this.output = output;
        this.failures = new Failures(spec.placements());
    }

    /** Returns 0, or the status of the first rank to fail, which is then named on the output. */
    public static int run(JobSpec spec, Output output) throws IOException, InterruptedException {
        JobRunner runner = new JobRunner(spec, output);
        Thread hook = new Thread(runner::stopOnSignal, "muster-signal");
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            return runner.run();
        } finally {
            runner.nodes.forEach(Node::stop);
            runner.ended.countDown();
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException shuttingDown) {
                // The JVM is about to exit with the signal's status. Returning would race it with another status.
                Thread.currentThread().join();
            }
        }
    }

    private int run() throws IOException, InterruptedException {
        for (Placement placement : spec.placements()) {
            nodes.add(
                    placement.local()
                            ? new LocalNode(this::receive, Redirect.INHERIT)
                            : RemoteNode.connect(spec.ssh(), placement.host().destination(), this::receive));
        }
        if (nodes.size() == 1) {
            start(null);
        } else {
            nodes.get(0).findRendezvous(spec.placements().get(0).host().name());
        }
        Optional<Event.Broken> failure = awaitOutcome();
        if (failure.isEmpty()) return 0;
        nodes.forEach(Node::stop);
        long deadline = System.nanoTime() + SECONDS.toNanos(STOP_SECONDS);
        while (finishedNodes < nodes.size() && next(deadline) != null) {
            // What stopped ranks exit with says nothing about the job.
        }
        // Last, so that the output of other ranks does not bury it.
        if (!failure.get().equals(READER_LEFT)) note(failure.get().message());
        return failure.get().status();
    }

    private void start(@Nullable String rendezvous) throws IOException {
        Map<String, String> environment = RankEnvironment.of(spec.size(), rendezvous);
        String directory = System.getProperty("user.dir");
        for (int i = 0; i < nodes.size(); i++) {
            Placement ranks = spec.placements().get(i);
            NodeJob job =
                    new NodeJob(spec.program(), ranks.firstRank(), ranks.count(), spec.bind(), environment, directory);
            nodes.get(i).start(job);
        }
    }

    /** Returns when all ranks have succeeded, or as soon as it is known why the job has failed. */
    private Optional<Event.Broken> awaitOutcome() throws IOException, InterruptedException {
        while (finishedNodes < nodes.size() && !failures.any()) {
            Event event = count(events.take());
            if (event instanceof Event.Broken broken) return Optional.of(broken);
            if (event instanceof Event.Rendezvous rendezvous) start(rendezvous.candidates());
        }
        long deadline = System.nanoTime() + SECONDS.toNanos(CAUSE_SECONDS);
        while (finishedNodes < nodes.size() && failures.verdict(true).isEmpty()) {
            Event event = next(deadline);
            if (event == null) break;
            if (event instanceof Event.Broken broken) return Optional.of(broken);
        }
        return failures.verdict(false);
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
    private void receive(Event event) {
        if (event instanceof Event.Lines lines) {
            write(lines);
        } else if (event instanceof Event.Note note) {
            note(note.message());
        } else {
            events.add(event);
        }
    }

    private void note(String message) {
        write(new Event.Lines(Event.NO_RANK, true, ("muster: " + message + "\n").getBytes(Charset.defaultCharset())));
    }

    private synchronized void write(Event.Lines lines) {
        try {
            output.write(lines);
        } catch (IOException | RuntimeException e) {
            boolean readerLeft = e instanceof IOException && Console.isPipe(lines.stderr());
            events.add(
                    readerLeft
                            ? READER_LEFT
                            : new Event.Broken("cannot pass on the job's output: " + e.getMessage(), 1));
        }
    }

    private void stopOnSignal() {
        events.add(new Event.Broken("the job was stopped by a signal", 1));
        try {
            ended.await(SIGNAL_SECONDS, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
