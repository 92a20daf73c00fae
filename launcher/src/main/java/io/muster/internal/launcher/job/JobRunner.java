package io.muster.internal.launcher.job;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.muster.internal.launcher.node.Event;
import io.muster.internal.launcher.node.UserSignals;
import io.muster.internal.profile.Recording;
import io.muster.internal.profile.TimeReport;
import io.muster.internal.settings.Settings;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Runs one job to its end, which may take several attempts. */
public final class JobRunner {
    /** How long a signal to the launcher waits for the job's end. Ranks that remain then see the launcher gone. */
    private static final long SIGNAL_SECONDS = 4;

    /** The same where a trace is still to be written. */
    private static final long REPORT_SECONDS = 60;

    /** Ctrl-C reaches the ranks too, and one may be seen to die of it before the launcher's own signal is. */
    private static final int INTERRUPTED = 130;

    /** As in {@code muster run ... | head}, where other commands end silently with the status of SIGPIPE. */
    private static final Event.Broken READER_LEFT = new Event.Broken("Broken pipe", 141);

    private final JobSpec spec;
    private final Output output;
    private final @Nullable TimeReport report;
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable JobAttempt attempt;

    /** What has ended the job for good, whatever its ranks do. */
    private volatile Event.@Nullable Broken stopped;

    private JobRunner(JobSpec spec, Output output) {
        this.spec = spec;
        this.output = output;
        Settings settings = spec.settings();
        Path trace = settings.find(Settings.TRACE).orElse(null);
        if (trace != null) TimeReport.checkTrace(trace);
        report = TimeReport.isWanted(settings)
                ? new TimeReport(settings.get(Settings.PROFILE), trace, System.nanoTime())
                : null;
    }

    /** Returns 0, or the status of the first rank to fail, which is then named on the output. */
    public static int run(JobSpec spec, Output output) throws IOException, InterruptedException {
        JobRunner runner = new JobRunner(spec, output);
        Thread hook = new Thread(runner::stopOnSignal, "muster-signal");
        Runtime.getRuntime().addShutdownHook(hook);
        UserSignals.onSigusr1(() -> runner.post(new Event.Signalled()));
        try {
            return runner.run();
        } finally {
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
        Optional<Event.Broken> failure = runAttempts();
        if (report != null) say(report.finish());
        if (failure.isEmpty()) return 0;
        // Last, so that the output of other ranks does not bury it.
        if (!failure.get().equals(READER_LEFT)) note(failure.get().message());
        return failure.get().status();
    }

    private Optional<Event.Broken> runAttempts() throws IOException, InterruptedException {
        for (int number = 0; ; number++) {
            JobAttempt current = new JobAttempt(spec, number, this::receive);
            attempt = current;
            // Pairs with stop, which writes and reads these two in the other order.
            Event.Broken reason = stopped;
            if (reason != null) return Optional.of(reason);
            Optional<Event.Broken> failure = current.run();
            if (failure.isEmpty()
                    || number == spec.mostRestarts()
                    || stopped != null
                    || failure.get().status() == INTERRUPTED
                    || current.blamesCommandLine()) {
                return failure;
            }
            note(failure.get().message());
            note("starting the job again: restart " + (number + 1) + " of " + spec.mostRestarts());
        }
    }

    private void receive(Event event) {
        if (event instanceof Event.Lines lines) {
            write(lines);
        } else if (event instanceof Event.Note note) {
            note(note.message());
        } else if (event instanceof Event.Recorded recorded && report != null) {
            report.add(new Recording(recorded.recording()), recorded.clock()::toLauncher);
        }
    }

    private void note(String message) {
        say("muster: " + message + "\n");
    }

    private void say(String text) {
        write(new Event.Lines(Event.NO_RANK, true, text.getBytes(Charset.defaultCharset())));
    }

    private synchronized void write(Event.Lines lines) {
        try {
            output.write(lines);
        } catch (IOException | RuntimeException e) {
            boolean readerLeft = e instanceof IOException && Console.isPipe(lines.stderr());
            stop(readerLeft ? READER_LEFT : new Event.Broken("cannot pass on the job's output: " + e.getMessage(), 1));
        }
    }

    private void stop(Event.Broken reason) {
        stopped = reason;
        post(reason);
    }

    private void post(Event event) {
        JobAttempt current = attempt;
        if (current != null) current.post(event);
    }

    private void stopOnSignal() {
        stop(new Event.Broken("the job was stopped by a signal", 1));
        try {
            ended.await(report == null ? SIGNAL_SECONDS : REPORT_SECONDS, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
