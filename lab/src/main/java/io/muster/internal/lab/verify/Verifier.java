package io.muster.internal.lab.verify;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.algorithms.Entry;
import io.muster.internal.algorithms.Parameter;
import io.muster.internal.lab.model.Subject;
import io.muster.internal.lab.model.World;
import io.muster.spi.Collective;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Checks names of the catalogue at some numbers of ranks, on all processors. */
public final class Verifier {
    /** Beyond a parameter's least value, so that radix 3 and windows that do not divide the ranks get their turn. */
    private static final int[] PARAMETER_STEPS = {0, 1, 3, 30};

    /** Each thread holds the plans of all ranks, which at a thousand ranks can take a gigabyte. */
    private static final long HEAP_PER_THREAD = 1L << 30;

    private final Catalogue catalogue;
    private final List<Integer> rankCounts;

    public Verifier(Catalogue catalogue, List<Integer> rankCounts) {
        this.catalogue = catalogue;
        this.rankCounts = List.copyOf(rankCounts);
    }

    /** Checks one name, which may have parameters. Without any, it is tried with several. */
    public CheckResult verify(Collective collective, String name) {
        try {
            return new CaseRunner(variants(collective, name)).run(rankCounts);
        } catch (OutOfMemoryError full) {
            return new CheckResult(
                    collective, name, CheckResult.Outcome.FAILED, 0, "It was not checked: " + World.TOO_LARGE + ".");
        }
    }

    /**
     * Checks some names of some collectives, and tells of each in order.
     *
     * @param names none for all; each must be a name of at least one of the collectives
     */
    public List<CheckResult> verify(List<Collective> collectives, List<String> names, Consumer<CheckResult> progress) {
        List<Subject> subjects = subjects(collectives, names);
        Runtime runtime = Runtime.getRuntime();
        int threads = (int) Math.max(1, Math.min(runtime.availableProcessors(), runtime.maxMemory() / HEAP_PER_THREAD));
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            Map<String, CompletableFuture<CheckResult>> started = new HashMap<>();
            List<CompletableFuture<CheckResult>> futures = new ArrayList<>();
            for (Subject subject : subjects) {
                futures.add(start(subject, started, pool));
            }
            List<CheckResult> verdicts = new ArrayList<>();
            for (CompletableFuture<CheckResult> future : futures) {
                verdicts.add(future.join());
                progress.accept(future.join());
            }
            return verdicts;
        } finally {
            pool.shutdownNow();
        }
    }

    /** An alias shares the verdict of the name that it stands for, if that is being checked. */
    private CompletableFuture<CheckResult> start(
            Subject subject, Map<String, CompletableFuture<CheckResult>> started, ExecutorService pool) {
        Entry entry = subject.entry();
        Collective collective = entry.collective();
        String parameters = subject.name().substring(entry.name().length());
        return started.computeIfAbsent(
                        collective + "/" + entry.aliasOf().orElse(entry.name()) + parameters,
                        key -> CompletableFuture.supplyAsync(() -> verify(collective, subject.name()), pool))
                .thenApply(verdict -> verdict.name().split(":")[0].equals(entry.name())
                        ? verdict
                        : new CheckResult(
                                collective, subject.name(), verdict.outcome(), 0, "the same as " + verdict.name()));
    }

    private List<Subject> subjects(List<Collective> collectives, List<String> names) {
        List<Subject> subjects = new ArrayList<>();
        Set<String> unknown = new TreeSet<>(names);
        for (Collective collective : collectives) {
            List<String> own = Subject.entries(catalogue, collective).stream()
                    .map(Entry::name)
                    .toList();
            for (String name : names.isEmpty() ? own : names) {
                if (collectives.size() == 1
                        || own.stream().anyMatch(name.split(":", -1)[0].strip()::equalsIgnoreCase)) {
                    subjects.add(subject(collective, name));
                    unknown.remove(name);
                }
            }
        }
        if (!unknown.isEmpty()) {
            throw new IllegalArgumentException("no collective has an algorithm '"
                    + unknown.iterator().next() + "'. 'muster algorithms' lists the names; add your own with -cp.");
        }
        return subjects;
    }

    private List<Subject> variants(Collective collective, String name) {
        List<String> names = new ArrayList<>(List.of(name));
        for (Parameter parameter : name.contains(":")
                ? List.<Parameter>of()
                : subject(collective, name).entry().parameters()) {
            for (String without : List.copyOf(names)) {
                valuesToTry(parameter).forEach(value -> names.add(without + ":" + parameter.spell(value)));
            }
        }
        return names.stream().map(variant -> subject(collective, variant)).toList();
    }

    private static IntStream valuesToTry(Parameter parameter) {
        if (!parameter.words().isEmpty()) {
            return IntStream.rangeClosed(parameter.min(), parameter.max())
                    .filter(value -> value != parameter.defaultValue());
        }
        // The cases vary the number of segments already, and tiny ones would take too long.
        return parameter.name().equals("segment")
                ? IntStream.empty()
                : IntStream.of(PARAMETER_STEPS).map(step -> Math.min(parameter.max(), parameter.min() + step));
    }

    private Subject subject(Collective collective, String name) {
        return new Subject(catalogue, collective, name, Map.of());
    }
}
