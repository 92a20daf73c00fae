package io.muster.internal.lab.bench;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Another MPI: a shell command that starts {@code peer_bench}, to which the arguments of a fork are added. */
public record ExternalMpi(String name, String command) {
    private static final Set<String> OPERATIONS = Set.of(
            "barrier",
            "bcast",
            "alltoallv",
            "allreduce",
            "allreduce:nonblocking",
            "allreduce:float_sum",
            "allreduce:double_max",
            "allgather",
            "reduce",
            "reduce_scatter",
            "gather",
            "scatter",
            "pingpong",
            "halo",
            "stream");

    /** The status of a command that Ctrl-C ended. */
    private static final int INTERRUPTED = 130;

    /** op,method,ranks,bytes,ns,hop_ns */
    private static final Pattern ROUND = Pattern.compile("([\\w:]+),(\\w+),(\\d{1,9}),(\\d{1,18}),(\\d+),(-?\\d+)");

    public ExternalMpi {
        if (name.isBlank() || command.isBlank()) {
            throw new IllegalArgumentException(
                    "--peer needs a name and a command, as in --peer 'ompi=mpiexec -n 2 ./peer_bench'.");
        }
    }

    /** Times the points, which are all of one collective. */
    public List<BenchEvent> measure(List<Point> points, int fork, Workload work, double seconds)
            throws IOException, InterruptedException {
        Optional<String> refusal = whyNot(points.get(0).benchmark(), work);
        if (refusal.isPresent()) {
            return points.stream()
                    .<BenchEvent>map(point -> new Skipped(point, name, refusal.get()))
                    .toList();
        }
        String operation = operationOf(points.get(0).benchmark(), work);
        List<Matcher> rows = run(points, work, seconds)
                .lines()
                .map(line -> ROUND.matcher(line.strip()))
                .filter(row -> row.matches() && row.group(1).equals(operation))
                .toList();
        List<BenchEvent> findings = new ArrayList<>();
        for (Point point : points) {
            Ranking.grouped(rounds(rows, point), CorePlacement::of)
                    .forEach((cores, rounds) -> findings.add(new Measurement(
                            point, fork, name, "", cores, rounds, 0, 0, point.busBytes(work.traffic()), 0)));
        }
        return findings;
    }

    /** What peer_bench calls a benchmark with this work. */
    private static String operationOf(Benchmark benchmark, Workload work) {
        TimedReduction reduction = work.reductionOf(benchmark);
        return benchmark
                + (reduction.equals(TimedReduction.LONG_SUM)
                        ? ""
                        : ":" + Workload.word(reduction.type()) + "_" + Workload.word(reduction.operator()))
                + (work.style() == Workload.Style.BLOCKING ? "" : ":" + Workload.word(work.style()));
    }

    private static Optional<String> whyNot(Benchmark benchmark, Workload work) {
        if (!OPERATIONS.contains(operationOf(benchmark, work))) {
            return Optional.of("peer_bench does not time " + operationOf(benchmark, work));
        }
        return work.method() != Workload.Method.OSU && work.traffic() == SyntheticTraffic.UNIFORM
                ? Optional.empty()
                : Optional.of("peer_bench times only equal counts, by touch or plain");
    }

    private String run(List<Point> points, Workload work, double seconds) throws IOException, InterruptedException {
        String sizes =
                points.stream().map(point -> Long.toString(point.bytes())).collect(Collectors.joining(","));
        Process process = new ProcessBuilder(
                        "sh",
                        "-c",
                        command.strip() + " \"$@\"",
                        "sh",
                        operationOf(points.get(0).benchmark(), work),
                        Workload.word(work.method()),
                        sizes,
                        Double.toString(seconds))
                .redirectInput(new File("/dev/null"))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (InputStream out = process.getInputStream()) {
            String text = new String(out.readAllBytes(), StandardCharsets.UTF_8);
            if (process.waitFor() == INTERRUPTED) {
                throw new InterruptedException("the peer " + name + " was interrupted");
            }
            if (process.exitValue() != 0) {
                throw new IllegalArgumentException("the peer " + name + " ended with status " + process.exitValue()
                        + ". Try its command alone: " + command);
            }
            return text;
        } finally {
            process.destroy();
        }
    }

    private List<Round> rounds(List<Matcher> rows, Point point) {
        int ranks = point.ranks();
        List<Round> rounds = new ArrayList<>();
        for (Matcher row : rows) {
            if (Integer.parseInt(row.group(3)) != ranks) {
                throw new IllegalArgumentException("the peer " + name + " ran " + row.group(3) + " ranks, but Muster "
                        + ranks + ". Give both the same -n.");
            }
            if (Long.parseLong(row.group(4)) == point.bytes()) {
                rounds.add(new Round(Math.max(1, Double.parseDouble(row.group(5))), Double.parseDouble(row.group(6))));
            }
        }
        if (rounds.isEmpty()) {
            throw new IllegalArgumentException("the peer " + name + " printed no round for " + point
                    + ". Its command must end in the path of peer_bench.");
        }
        return rounds;
    }
}
