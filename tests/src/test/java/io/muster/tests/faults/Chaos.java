package io.muster.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.internal.algorithms.Catalogue;
import io.muster.internal.algorithms.Entry;
import io.muster.internal.shm.status.StatusFile;
import io.muster.spi.Collective;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;

/** Rounds of random calls, each with some faults, drawn from a seed. */
final class Chaos implements AutoCloseable {
    enum Fault {
        KILL,
        PAUSE,
        INTERRUPT
    }

    enum Harm {
        HANGS,
        WRONG_RESULTS,
        JVM_CRASHES,
        LEFTOVER_FILES,
        WRONG_ERRORS
    }

    /** The ranks of one round, on one machine or two, with their settings. */
    record Group(int size, int machines, String settings) {}

    private static final Catalogue CATALOGUE = Catalogue.of(List.of());

    private final Map<Fault, Integer> faults = new TreeMap<>();
    private final Map<Harm, Integer> harms = new TreeMap<>();
    final List<String> reports = new ArrayList<>();
    private int shrinks;

    private final Crew crew = new Crew();
    private final Path directory;

    Chaos(Path directory) throws IOException {
        this.directory = directory;
        for (Harm harm : Harm.values()) harms.put(harm, 0);
        for (int machine = 0; machine < 2; machine++) Files.createDirectory(machine(machine));
    }

    int faultCount() {
        return faults.values().stream().mapToInt(Integer::intValue).sum();
    }

    void round(long seed, Function<Random, Group> groups) throws IOException, InterruptedException {
        try {
            Random random = new Random(seed);
            play(groups.apply(random), random);
            List<Path> leftovers = InSharedMemory.filesIn(directory);
            if (!leftovers.isEmpty()) note(Harm.LEFTOVER_FILES, seed, leftovers.toString());
        } catch (AssertionError e) {
            Harm harm = e instanceof Worker.Hang
                    ? Harm.HANGS
                    : e instanceof Worker.Crash
                            ? Harm.JVM_CRASHES
                            : e.getMessage().contains("AssertionError") ? Harm.WRONG_RESULTS : Harm.WRONG_ERRORS;
            note(harm, seed, e + "\n" + Statuses.table(machine(0)) + Statuses.table(machine(1)));
            crew.close();
            sweep();
        }
    }

    @Override
    public void close() {
        crew.close();
    }

    @Override
    public String toString() {
        return faultCount() + " faults " + faults + " and " + shrinks + " shrinks gave " + harms;
    }

    /** Three or four ranks, with any wiring and any algorithms. */
    static Group anyGroup(Random random) {
        int size = 3 + random.nextInt(2);
        int machines = random.nextInt(4) == 0 ? 2 : 1;
        String wiring = pick(random, List.of(Wiring.values())).setting
                + (machines > 1 ? " rendezvous=" + Wiring.unusedAddress() : "");
        return new Group(size, machines, wiring + algorithms(random));
    }

    private void play(Group group, Random random) throws InterruptedException {
        int size = group.size;
        int machines = group.machines;
        long seed = random.nextLong();
        int victim = random.nextInt(size);

        // A machine is never left without a survivor, which alone could remove its files at once.
        crew.form(
                "chaos", size, rank -> "directory=" + machine(size == 4 ? rank % machines : 0) + " " + group.settings);
        crew.keepInReserve(Math.max(6, size + 1));
        crew.start("trials " + seed + " " + Long.MAX_VALUE);
        while (random.nextBoolean()) pause(pick(random, crew.members), random);
        Thread.sleep(random.nextInt(50));
        Worker worker = crew.members.get(victim);
        int ending = random.nextInt(8);
        if (ending == 0) {
            crew.perform("stop");
        } else if (ending < 4) {
            kill(worker);
            recover(victim, random, machines == 1);
        } else {
            interrupt(worker);
            crew.members.remove(worker);
            recover(victim, random, machines == 1);
            crew.members.add(worker);
        }
        crew.perform("close");
    }

    /** Some pauses are long enough for the others to compare their calls. */
    private void pause(Worker worker, Random random) throws InterruptedException {
        faults.merge(Fault.PAUSE, 1, Integer::sum);
        worker.signal("STOP");
        Thread.sleep(random.nextInt(random.nextInt(4) == 0 ? 1200 : 40));
        worker.signal("CONT");
    }

    private void kill(Worker worker) {
        faults.merge(Fault.KILL, 1, Integer::sum);
        crew.kill(worker);
    }

    private void interrupt(Worker worker) {
        faults.merge(Fault.INTERRUPT, 1, Integer::sum);
        worker.tell("interrupt");
        Worker.Answer answer = worker.answer();
        assertThat(answer.outcome() + answer.text())
                .startsWith("MusterException")
                .contains("interrupted");
    }

    /** All survivors must name the victim. They shrink, sometimes losing another rank meanwhile, and go on. */
    private void recover(int victim, Random random, boolean mayKillAgain) throws InterruptedException {
        crew.answers().forEach(answer -> answer.assertPeerFailed(victim));
        crew.tell("shrink");
        boolean again = mayKillAgain && random.nextInt(8) == 0;
        if (again) {
            Thread.sleep(random.nextInt(30));
            kill(pick(random, crew.members));
        }
        crew.answers().forEach(Worker.Answer::assertOk);
        shrinks++;
        if (again) shrinkIfTheKillCameLate();
        crew.checkMembership();
        crew.perform("trials " + random.nextLong() + " 1");
    }

    private void shrinkIfTheKillCameLate() {
        crew.tell("pids");
        List<Worker.Answer> answers = crew.answers();
        if (answers.stream().anyMatch(answer -> !answer.outcome().equals("ok"))) {
            answers.forEach(answer -> answer.assertPeerFailed(answers.get(0).failedRank()));
            crew.perform("shrink");
            shrinks++;
        }
    }

    private static String algorithms(Random random) {
        StringJoiner settings = new StringJoiner(" ", " ", "").add("fallback=silent");
        for (Collective collective : Collective.values()) {
            Entry entry = pick(random, CATALOGUE.entries(collective));
            String tree = entry.name().equals("release_gather") && random.nextBoolean() ? ":radix=2" : "";
            if (random.nextInt(4) > 0) settings.add(collective + ".algorithm=" + entry.name() + tree);
        }
        return settings.toString();
    }

    private void note(Harm harm, long seed, String details) {
        harms.merge(harm, 1, Integer::sum);
        reports.add(harm + " in the round with seed " + seed + ": " + details);
        System.out.println(reports.get(reports.size() - 1));
    }

    private void sweep() {
        StatusFile.sweep(machine(0));
        StatusFile.sweep(machine(1));
    }

    private Path machine(int number) {
        return directory.resolve("machine" + number);
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
