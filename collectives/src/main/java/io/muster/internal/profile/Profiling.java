package io.muster.internal.profile;

import static io.muster.internal.profile.RecordingLayout.FILE_REPORTED;
import static io.muster.internal.profile.RecordingLayout.FILE_UNRECORDED_JOINS;
import static io.muster.internal.profile.RecordingLayout.FILE_USED;
import static io.muster.internal.profile.RecordingLayout.PAGE;

import io.muster.internal.os.Mapping;
import io.muster.internal.os.Memory;
import io.muster.internal.os.OsException;
import io.muster.internal.os.SharedFile;
import io.muster.internal.settings.Settings;
import io.muster.internal.shm.status.Presence;
import io.muster.internal.shm.status.StatusFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One join's recording, from its start to its report. A launcher that reports on its job names a file for all its
 * ranks. Otherwise the file is the group's, and the last rank of the machine to close reports.
 */
public final class Profiling {
    /** The system property by which a launcher names its file. */
    public static final String LAUNCHERS_FILE = "io.muster.recordings";

    /** A launcher's file lasts for the whole job. Once a process has taken this much, its joins go unrecorded. */
    private static final long MOST_BYTES_PER_PROCESS = 64 << 20;

    private static final AtomicLong TAKEN_BYTES = new AtomicLong();

    private final Settings settings;
    private final Recorder recorder;

    /** Null if a launcher reports. */
    private final @Nullable Path groupFile;

    private Profiling(Settings settings, Recorder recorder, @Nullable Path groupFile) {
        this.settings = settings;
        this.recorder = recorder;
        this.groupFile = groupFile;
    }

    /**
     * Null if nothing is to be recorded.
     *
     * @param ownSettings those that the program gave, of which a launcher knows nothing
     * @param firstRanks the ranks' numbers before any shrink
     * @param launched whether those are a launcher's
     */
    public static @Nullable Profiling start(
            Settings settings,
            Map<String, String> ownSettings,
            StatusFile status,
            IntUnaryOperator firstRanks,
            boolean launched) {
        if (!TimeReport.isWanted(settings)) {
            return null;
        }
        String launchersFile = System.getProperty(LAUNCHERS_FILE, "");
        boolean reports = launchersFile.isEmpty()
                || ownSettings.containsKey(Settings.PROFILE.name())
                || ownSettings.containsKey(Settings.TRACE.name());
        if (reports) {
            settings.find(Settings.TRACE).ifPresent(TimeReport::checkTrace);
        }
        Path path = reports ? status.recordingsPath() : Path.of(launchersFile);
        // In a launcher's report, a group that some ranks have formed is shown by its members' places in the job.
        IntUnaryOperator shownRanks = reports || launched
                ? firstRanks
                : rank -> rank == status.rank() ? Integer.parseInt(System.getenv("MUSTER_RANK")) : CallTiming.NO_RANK;
        int ranks = IntStream.range(0, status.size()).map(shownRanks).max().orElseThrow() + 1;
        int capacity = settings.find(Settings.TRACE).isPresent() ? settings.get(Settings.TRACE_CALLS) : 0;
        int length = RecordingLayout.length(ranks, capacity);
        try (SharedFile file = SharedFile.create(path)) {
            file.reserve(0, PAGE);
            if (!reports && TAKEN_BYTES.getAndAdd(length) >= MOST_BYTES_PER_PROCESS) {
                addToHeader(file, FILE_UNRECORDED_JOINS, 1);
                return null;
            }
            long offset = PAGE + (long) PAGE * addToHeader(file, FILE_USED, length / PAGE);
            file.reserve(offset, length);
            Recorder recorder =
                    new Recorder(file.map(offset + length), offset, status.rank(), shownRanks, ranks, capacity);
            return new Profiling(settings, recorder, reports ? path : null);
        }
    }

    public Recorder recorder() {
        return recorder;
    }

    /** Ends the recording and leaves the group. */
    public void leave(StatusFile status) {
        recorder.close();
        if (groupFile == null) {
            status.close();
            return;
        }
        // The flag would close the channel that reads the recordings.
        boolean interrupted = Thread.interrupted();
        // Opened first, since the last to leave removes the group's files.
        try (SharedFile shared = SharedFile.create(groupFile);
                RandomAccessFile file = new RandomAccessFile(groupFile.toFile(), "r")) {
            boolean holdsFirstRank = status.state(0) != Presence.ABSENT;
            // Two that leave together may both find nobody else.
            if (status.leave() && addToHeader(shared, FILE_REPORTED, 1) == 0) {
                System.err.print(report(file.getChannel(), holdsFirstRank));
            }
        } catch (IOException | OsException e) {
            System.err.println("muster: cannot report on the recorded calls: " + e);
        } finally {
            status.close();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private String report(FileChannel file, boolean holdsFirstRank) throws IOException {
        long now = System.nanoTime();
        LongSummaryStatistics starts = new LongSummaryStatistics();
        BitSet ranks = new BitSet();
        Recording.readAll(file, rank -> now, bytes -> {
            Recording recording = new Recording(bytes);
            starts.accept(recording.openedAt());
            ranks.set(recording.rank());
        });
        Path trace = settings.find(Settings.TRACE).orElse(null);
        if (trace != null && !holdsFirstRank) {
            // The machines may share a file system.
            trace = trace.resolveSibling("rank" + ranks.nextSetBit(0) + "-" + trace.getFileName());
        }
        TimeReport report = new TimeReport(settings.get(Settings.PROFILE), trace, starts.getMin());
        Recording.readAll(file, rank -> now, bytes -> report.add(new Recording(bytes), time -> time));
        return report.finish();
    }

    /** Returns the value before. */
    private static int addToHeader(SharedFile file, int offset, int amount) {
        try (Mapping header = file.map(PAGE)) {
            return Memory.getAndAddInt(header.address() + offset, amount);
        }
    }
}
