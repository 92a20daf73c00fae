package io.muster.internal.lab.bench;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.muster.internal.select.Keywords;
import io.muster.spi.Collective;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/** What is timed: a collective, or a pattern of point-to-point messages. */
public record Benchmark(String name) implements Serializable {
    /** One message between the ranks of each pair. The direction alternates. */
    public static final Benchmark PINGPONG = new Benchmark("pingpong");

    /** A sendrecv round a ring. */
    public static final Benchmark HALO = new Benchmark("halo");

    /** As pingpong, with {@link #STREAM_WINDOW} non-blocking messages and one wait for all. */
    public static final Benchmark STREAM = new Benchmark("stream");

    public static final int STREAM_WINDOW = 16;

    public static Benchmark of(Collective collective) {
        return new Benchmark(collective.toString());
    }

    /** Throws {@link IllegalArgumentException}, with the valid names, if there is none of this name. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Benchmark named(String word) {
        Benchmark[] all = Stream.concat(
                        Arrays.stream(Collective.values()).map(Benchmark::of), Stream.of(PINGPONG, HALO, STREAM))
                .toArray(Benchmark[]::new);
        return Keywords.find(all, word, "collective");
    }

    /** Empty for a pattern of messages. */
    public Optional<Collective> collective() {
        return Arrays.stream(Collective.values()).filter(this::is).findFirst();
    }

    public boolean is(Collective collective) {
        return name.equals(collective.toString());
    }

    public boolean reduces() {
        return collective().filter(Collective::reduces).isPresent();
    }

    @JsonValue
    @Override
    public String toString() {
        return name;
    }
}
