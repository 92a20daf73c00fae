package io.muster.internal.lab.report;

import io.muster.internal.lab.bench.BenchEvent;
import io.muster.internal.lab.bench.Point;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/** Tells how far a run has come and how long it has left: in one line on a terminal, and now and then in a log. */
public final class ProgressLine {
    private static final String CLEAR_LINE = "\r\033[K";
    private static final double LOG_SECONDS = 30;

    /** The start of a fork is mostly compiling, and would give a wild estimate. */
    private static final double LEAST_SHARE = 0.05;

    private final PrintWriter err;
    private final boolean onTerminal;
    private final List<Integer> planned;
    private final DoubleSupplier clock;
    private final List<Double> durations = new ArrayList<>();
    private double forkStart;
    private double lastLogged;

    /** Takes the ranks of each planned fork, or none if those are not known, and a clock that reads in seconds. */
    public ProgressLine(PrintWriter err, boolean onTerminal, List<Integer> planned, DoubleSupplier clock) {
        this.err = err;
        this.onTerminal = onTerminal;
        this.planned = planned;
        this.clock = clock;
        this.forkStart = clock.getAsDouble();
        this.lastLogged = forkStart;
    }

    public synchronized void at(BenchEvent.Started started) {
        Point point = started.point();
        String text = fork() + ": " + point + " with -n " + point.ranks() + timeLeft(started.shareDone());
        if (onTerminal) {
            err.print(CLEAR_LINE + text);
            err.flush();
        } else if (clock.getAsDouble() - lastLogged > LOG_SECONDS) {
            log(text);
        }
    }

    /** The next fork's time runs from now, so that it includes that of any peers in between. */
    public synchronized void forkEnded() {
        String fork = fork();
        durations.add(clock.getAsDouble() - forkStart);
        forkStart = clock.getAsDouble();
        clear();
        if (!onTerminal && durations.size() != planned.size()) {
            log(fork + " done" + timeLeft(0));
        }
    }

    public synchronized void clear() {
        if (onTerminal) {
            err.print(CLEAR_LINE);
            err.flush();
        }
    }

    private void log(String text) {
        lastLogged = clock.getAsDouble();
        err.println("muster: " + text);
        err.flush();
    }

    private String fork() {
        int number = durations.size() + 1;
        if (number <= planned.size()) {
            return "fork " + number + " of " + planned.size();
        }
        return planned.isEmpty() ? "fork " + number : "extra fork " + (number - planned.size());
    }

    private String timeLeft(double shareDone) {
        int done = durations.size();
        if (done >= planned.size() || (done == 0 && shareDone < LEAST_SHARE)) {
            return "";
        }
        double elapsed = clock.getAsDouble() - forkStart;
        double perRank =
                done == 0 ? elapsed / shareDone / planned.get(0) : durations.get(done - 1) / planned.get(done - 1);
        double left = -Math.min(elapsed, expected(planned.get(done), perRank));
        for (int ranks : planned.subList(done, planned.size())) {
            left += expected(ranks, perRank);
        }
        return ", about " + (left < 100 ? Math.max(1, Math.round(left)) + " s" : Math.round(left / 60) + " min")
                + " left";
    }

    /** The mean of the forks with so many ranks. Until there is one, time is taken to grow with the ranks. */
    private double expected(int ranks, double perRank) {
        return IntStream.range(0, durations.size())
                .filter(fork -> planned.get(fork) == ranks)
                .mapToDouble(durations::get)
                .average()
                .orElse(perRank * ranks);
    }
}
