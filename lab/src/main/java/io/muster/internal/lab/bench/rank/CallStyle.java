package io.muster.internal.lab.bench.rank;

import io.muster.Communicator;
import io.muster.Nonblocking;
import io.muster.Request;
import io.muster.internal.lab.bench.Workload;
import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Makes calls in the style of the workload. */
record CallStyle(Communicator world, Workload.Style style, Computation computation) {
    Runnable of(Runnable blocking, Function<Nonblocking, Request> request) {
        return switch (style) {
            case BLOCKING -> blocking;
            case NONBLOCKING -> () -> request.apply(world.async()).await();
            case PERSISTENT -> {
                Request persistent = request.apply(world.persistent());
                yield () -> persistent.start().await();
            }
            case OVERLAP ->
                () -> {
                    Request started = request.apply(world.async());
                    computation.run();
                    started.await();
                };
        };
    }

    /** Starts all, and then waits for all. That has no blocking form, so the default is non-blocking too. */
    Runnable ofAll(int count, BiFunction<Nonblocking, Integer, Request> request) {
        Request[] requests = new Request[count];
        boolean persistent = style == Workload.Style.PERSISTENT;
        if (persistent) {
            Arrays.setAll(requests, i -> request.apply(world.persistent(), i));
        }
        return () -> {
            for (int i = 0; i < count; i++) {
                requests[i] = persistent ? requests[i].start() : request.apply(world.async(), i);
            }
            computation.run();
            Request.awaitAll(requests);
        };
    }
}
