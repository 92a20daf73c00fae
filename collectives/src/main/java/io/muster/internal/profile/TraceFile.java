package io.muster.internal.profile;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.muster.internal.shm.Layout;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.LongUnaryOperator;

/** A timeline in Chrome's trace-event JSON, with a process for each rank. It gets its name only once it is whole. */
final class TraceFile {
    /** The events of one track must not overlap, so requests that do get more tracks. */
    private static final class Tracks {
        private record Track(int number, long freeAt) {}

        private final Queue<Track> others = new PriorityQueue<>(Comparator.comparingLong(Track::freeAt));
        private long firstFreeAt = Long.MIN_VALUE;

        int take(long start, long end) {
            if (start >= firstFreeAt) {
                firstFreeAt = end;
                return 0;
            }
            boolean reuses = !others.isEmpty() && others.element().freeAt <= start;
            int number = reuses ? others.remove().number : others.size() + 1;
            others.add(new Track(number, end));
            return number;
        }
    }

    private final Path path;
    private final Path draft;
    private final JsonGenerator json;
    private final Map<Integer, Tracks> tracks = new HashMap<>();
    private long calls;
    private long dropped;
    private long last;

    TraceFile(Path path) throws IOException {
        this.path = path;
        boolean replaces =
                !Files.exists(path, LinkOption.NOFOLLOW_LINKS) || Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS);
        // A link or a device, such as /dev/stdout, must stay what it is.
        draft = replaces ? Path.of(path + "." + Long.toHexString(System.nanoTime()) + ".part") : path;
        json = new JsonFactory().createGenerator(Files.newOutputStream(draft));
        json.writeStartObject();
        json.writeStringField("displayTimeUnit", "ns");
        json.writeArrayFieldStart("traceEvents");
    }

    /** {@code clock} turns the recording's times into nanoseconds since the start of the trace. */
    void add(Recording recording, LongUnaryOperator clock) throws IOException {
        int rank = recording.rank();
        if (!tracks.containsKey(rank)) {
            begin("M", "process_name", rank, 0, 0);
            json.writeStringField("name", "rank " + rank);
            end();
        }
        Tracks own = tracks.computeIfAbsent(rank, unknown -> new Tracks());
        if (recording.dropped() > 0) {
            long until = clock.applyAsLong(recording.call(recording.dropped()).start());
            begin("i", "dropped " + recording.dropped() + " earlier calls", rank, 0, until);
            end();
        }
        for (long index = recording.dropped(); index < recording.calls(); index++) {
            write(recording.call(index), rank, own, clock);
        }
        calls += recording.calls() - recording.dropped();
        dropped += recording.dropped();
    }

    /** Returns what to tell the user. */
    String finish(String verdict) throws IOException {
        if (!tracks.isEmpty()) {
            begin("i", verdict, Collections.min(tracks.keySet()), 0, last);
            end();
        }
        json.writeEndArray();
        json.writeObjectFieldStart("otherData");
        json.writeStringField("summary", verdict);
        json.writeNumberField("dropped_calls", dropped);
        json.close();
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        return "wrote " + calls + " calls to " + path + "."
                + (dropped == 0 ? "" : " It lacks " + dropped + " earlier ones: raise the setting trace-calls.");
    }

    void discard() {
        try {
            json.close();
        } catch (IOException ignored) {
            // The error that led here is the one to tell.
        }
        if (!draft.equals(path)) {
            draft.toFile().delete();
        }
    }

    private void write(Recording.TracedCall call, int rank, Tracks own, LongUnaryOperator clock) throws IOException {
        long start = Math.max(0, clock.applyAsLong(call.start()));
        long end = Math.max(start, clock.applyAsLong(call.end()));
        last = Math.max(last, end);
        beginFields("X", call.name(), rank, own.take(start, end), start);
        writeMicros("dur", end - start);
        json.writeObjectFieldStart("args");
        json.writeNumberField("bytes", call.bytes());
        if (!call.algorithm().isEmpty()) {
            json.writeStringField("algorithm", call.algorithm());
        }
        if (call.lateNanos() > 0) {
            writeMicros("waiting_us", call.lateNanos());
        }
        if (call.lateRank() != CallTiming.NO_RANK) {
            json.writeStringField("waited_for", "rank " + call.lateRank());
        }
        if (!call.ended()) {
            json.writeBooleanField("ended", false);
        }
        end();
    }

    /** Leaves the event's arguments open. */
    private void begin(String phase, String name, int rank, int track, long nanos) throws IOException {
        beginFields(phase, name, rank, track, nanos);
        json.writeObjectFieldStart("args");
    }

    private void beginFields(String phase, String name, int rank, int track, long nanos) throws IOException {
        json.writeStartObject();
        json.writeStringField("ph", phase);
        json.writeStringField("name", name);
        json.writeNumberField("pid", rank);
        // Thread IDs must be unique across processes, and 0 is the kernel's idle task.
        json.writeNumberField("tid", 1 + rank + (long) track * Layout.MOST_RANKS);
        writeMicros("ts", nanos);
    }

    private void end() throws IOException {
        json.writeEndObject();
        json.writeEndObject();
        json.writeRaw('\n');
    }

    private void writeMicros(String field, long nanos) throws IOException {
        json.writeNumberField(field, BigDecimal.valueOf(nanos, 3));
    }
}
