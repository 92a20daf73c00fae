package io.muster.internal.profile;

import io.muster.internal.settings.Settings;
import io.muster.internal.text.Excerpt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Takes recordings one at a time, and makes of them what the settings ask for: a table, a trace, or both. */
public final class TimeReport {
    private static final String PREFIX = "muster: ";

    private final boolean wantsTable;
    private final @Nullable Path tracePath;
    private final long origin;
    private final Profile profile = new Profile();
    private @Nullable TraceFile trace;
    private @Nullable IOException failure;

    /** The trace, if there is to be one, begins at the time {@code origin}. */
    public TimeReport(boolean wantsTable, @Nullable Path tracePath, long origin) {
        this.wantsTable = wantsTable;
        this.tracePath = tracePath;
        this.origin = origin;
    }

    public static boolean isWanted(Settings settings) {
        return settings.get(Settings.PROFILE) || settings.find(Settings.TRACE).isPresent();
    }

    /** Refuses, before any work is done, a file that could not be written at its end. */
    public static void checkTrace(Path file) {
        Path directory = file.toAbsolutePath().resolveSibling("");
        boolean writable = Files.exists(file)
                ? !Files.isDirectory(file) && Files.isWritable(file)
                : Files.isDirectory(directory) && Files.isWritable(directory);
        if (!writable) {
            throw new IllegalArgumentException("cannot write a trace to " + Excerpt.quoted(file.toString())
                    + ". Name a file in a directory that exists, and that you may write to.");
        }
    }

    /** {@code clock} turns the recording's times into those of this machine. */
    public synchronized void add(Recording recording, LongUnaryOperator clock) {
        profile.add(recording);
        if (tracePath != null && failure == null) {
            try {
                open(tracePath).add(recording, time -> clock.applyAsLong(time) - origin);
            } catch (IOException e) {
                failure = e;
            }
        }
    }

    /** Finishes the trace, and returns the lines for the user. */
    public synchronized String finish() {
        return (tracePath == null ? "" : PREFIX + finishTrace(tracePath) + "\n")
                + (wantsTable && !profile.isEmpty() ? PREFIX + profile.table() : "")
                + PREFIX + profile.verdict() + "\n";
    }

    private String finishTrace(Path path) {
        try {
            if (failure == null) {
                return open(path).finish(profile.verdict());
            }
        } catch (IOException e) {
            failure = e;
        }
        if (trace != null) {
            trace.discard();
        }
        return "cannot write the trace to " + path + ": " + failure;
    }

    private TraceFile open(Path path) throws IOException {
        if (trace == null) {
            trace = new TraceFile(path);
        }
        return trace;
    }
}
