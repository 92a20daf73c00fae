package io.muster.junit;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.internal.settings.Settings;
import io.muster.internal.settings.Values;
import io.muster.internal.shm.Layout;
import io.muster.internal.text.Excerpt;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Runs code on threads that are the ranks of a new group. It does what {@link OnRanks} does, for a test that chooses
 * its sizes or settings as it runs, or compares the ranks' results.
 */
public final class Ranks {
    private static final String TIMEOUT_PROPERTY = "io.muster.junit.timeout";

    /** What each rank does. */
    @FunctionalInterface
    public interface Body {
        /** Runs on one rank. The communicator is closed afterwards. */
        void run(Communicator world) throws Exception;
    }

    /** What each rank does, with a result. */
    @FunctionalInterface
    public interface Task<T> {
        /** Runs on one rank. The communicator is closed afterwards. */
        T call(Communicator world) throws Exception;
    }

    private final int size;
    private final Map<String, String> settings = new TreeMap<>();
    private Duration timeout = parseTimeout(System.getProperty(TIMEOUT_PROPERTY, "60s"));

    private Ranks(int size) {
        this.size = size;
    }

    /** Describes a group of this size. Each run makes a new group. */
    public static Ranks of(int size) {
        if (size < 1 || size > Layout.MOST_RANKS_PER_MACHINE) {
            throw new IllegalArgumentException(
                    "a test runs on 1 to " + Layout.MOST_RANKS_PER_MACHINE + " ranks, not on " + size + ".");
        }
        return new Ranks(size);
    }

    /** Gives all ranks a setting. */
    public Ranks set(String name, Object value) {
        Settings.check(name, value.toString());
        settings.put(name.strip().toLowerCase(Locale.ROOT), value.toString());
        return this;
    }

    /** Gives all ranks some settings, as {@code name=value} with blanks between. */
    public Ranks with(String assignments) {
        Arrays.stream(assignments.split("\\s+")).filter(each -> !each.isEmpty()).forEach(this::assign);
        return this;
    }

    /** How long a run may take. Unless given: the system property {@code io.muster.junit.timeout}, or 60 s. */
    public Ranks within(Duration limit) {
        timeout = limit;
        return this;
    }

    /**
     * Runs the body on every rank, and returns once all have ended.
     *
     * @throws AssertionError if a rank throws, with the first rank's error; or if the time limit passes, with what each
     *     rank waits for
     */
    public void run(Body body) {
        launch((rank, directory, failures) -> runRank(rank, directory, body, failures));
    }

    /** As {@link #run}, and returns the results in rank order. */
    public <T> List<T> call(Task<T> task) {
        List<T> results = Collections.synchronizedList(new ArrayList<>(Collections.nCopies(size, null)));
        run(world -> results.set(world.rank(), task.call(world)));
        return results.stream().toList();
    }

    @Override
    public String toString() {
        return size + " ranks" + (settings.isEmpty() ? "" : " with " + settings);
    }

    static Duration parseTimeout(String text) {
        try {
            return Values.duration(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "a test's timeout cannot be " + Excerpt.quoted(text) + ": " + e.getMessage() + ".", e);
        }
    }

    void assign(String assignment) {
        String[] parts = assignment.split("=", 2);
        if (parts.length < 2) {
            throw new IllegalArgumentException(Excerpt.quoted(assignment) + " gives no value. Write name=value.");
        }
        set(parts[0], parts[1]);
    }

    void launch(GroupRun.Member member) {
        Path parent = Settings.ofProcess(settings).get(Settings.DIRECTORY);
        new GroupRun(size, toString(), timeout).run(parent, member);
    }

    /** Joins, and runs the body. A failure is told before the others can fail because of it. */
    void runRank(int rank, Path directory, Body body, Consumer<RankFailure> failures) {
        Muster.Group group = Muster.group("test").rank(rank).size(size).joinTimeout(timeout.multipliedBy(2));
        settings.forEach(group::set);
        try (Communicator world = group.directory(directory).join()) {
            try {
                body.run(world);
            } catch (Throwable thrown) {
                failures.accept(new RankFailure(rank, thrown));
                world.abort("its test failed.");
            }
        } catch (Throwable thrown) {
            failures.accept(new RankFailure(rank, thrown));
        }
    }
}
