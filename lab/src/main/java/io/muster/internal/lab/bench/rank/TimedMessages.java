package io.muster.internal.lab.bench.rank;

import io.muster.Communicator;
import io.muster.Nonblocking;
import io.muster.Request;
import io.muster.Span;
import io.muster.internal.lab.bench.Benchmark;
import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Says, for each pattern of messages, what a rank writes, calls and then expects. */
record TimedMessages(Communicator world, CallStyle style, long words, BenchBuffer input, BenchBuffer output) {
    /** A call for each direction that is timed. */
    TimedCall[] of(Benchmark benchmark, boolean alternate) {
        if (benchmark.equals(Benchmark.HALO)) {
            return new TimedCall[] {halo()};
        }
        return IntStream.range(0, alternate ? 2 : 1)
                .mapToObj(sender -> inPairs(benchmark, world.rank() % 2 == sender))
                .toArray(TimedCall[]::new);
    }

    private TimedCall halo() {
        int next = (world.rank() + 1) % world.size();
        int previous = (world.rank() + world.size() - 1) % world.size();
        Span in = input.first(words);
        Span out = output.first(words);
        return new TimedCall(
                new Block[] {input.block(0, words, 1, world.rank())},
                style.of(
                        () -> world.sendrecv(in, next, 0, out, previous, 0),
                        later -> later.sendrecv(in, next, 0, out, previous, 0)),
                new Block[] {output.block(0, words, 1, previous)});
    }

    /** The last of an odd number of ranks has no partner, and does nothing. */
    private TimedCall inPairs(Benchmark benchmark, boolean sends) {
        int partner = world.rank() ^ 1;
        if (partner == world.size()) {
            return new TimedCall(TimedCall.NONE, style.computation()::run, TimedCall.NONE);
        }
        long[] counts = new long[benchmark.equals(Benchmark.STREAM) ? Benchmark.STREAM_WINDOW : 1];
        Arrays.fill(counts, words);
        Block[] blocks = (sends ? input : output).blocks(counts, message -> message);
        Span[] data = Arrays.stream(blocks).map(Block::span).toArray(Span[]::new);
        BiFunction<Nonblocking, Integer, Request> request = sends
                ? (later, tag) -> later.send(data[tag], partner, tag)
                : (later, tag) -> later.receive(data[tag], partner, tag);
        Runnable blocking = sends ? () -> world.send(data[0], partner, 0) : () -> world.receive(data[0], partner, 0);
        Runnable call = data.length > 1
                ? style.ofAll(data.length, request)
                : style.of(blocking, later -> request.apply(later, 0));
        return sends ? new TimedCall(blocks, call, TimedCall.NONE) : new TimedCall(TimedCall.NONE, call, blocks);
    }
}
