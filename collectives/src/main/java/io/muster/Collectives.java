package io.muster;

import io.muster.internal.call.Call;
import io.muster.internal.call.CallDescriptor;
import io.muster.internal.call.Dispatcher;
import io.muster.internal.comm.CommState;
import io.muster.internal.health.Failure;
import io.muster.internal.health.Health;
import io.muster.internal.health.Purpose;
import io.muster.internal.progress.Operation;
import io.muster.internal.progress.ProgressEngine;
import io.muster.spi.Collective;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes a communicator's collectives, of every style, through the gate to its {@link Dispatcher}. */
final class Collectives {
    static final int NO_ROOT = 0;

    private final CommState state;
    private final Health health;
    private final ProgressEngine engine;
    private final Dispatcher dispatcher;
    private final Arguments arguments;
    private final Dispatcher.OperandHolder holder = Collectives::hold;

    /** Not used through a span's accessors, whose compiled code should suit the program's own spans. */
    private final long[] scalars = new long[2];

    private final Span longInput = Span.of(scalars).slice(0, 1);
    private final Span longOutput = Span.of(scalars).slice(1, 1);
    private final Span doubleInput = longInput.as(Type.DOUBLE);
    private final Span doubleOutput = longOutput.as(Type.DOUBLE);

    Collectives(CommState state, Reductions reductions) {
        engine = state.session().engine();
        this.state = state;
        health = engine.health();
        dispatcher = state.dispatcher();
        arguments =
                new Arguments(engine.gate(), state.group().rank(), state.group().size(), reductions);
    }

    /** Makes a blocking call. */
    void call(Collective collective, Object input, Object output, @Nullable Op op, int root) {
        enterBlocking();
        try {
            run(collective, Purpose.USER, input, output, op, root);
        } catch (RuntimeException | Error e) {
            throw Exceptions.translate(e, health);
        } finally {
            leaveBlocking();
        }
    }

    /** An allreduce of one long, or of the bits of one double. */
    long allreduce(long bits, boolean isDouble, Op op) {
        enterBlocking();
        try {
            scalars[0] = bits;
            run(
                    Collective.ALLREDUCE,
                    Purpose.USER,
                    isDouble ? doubleInput : longInput,
                    isDouble ? doubleOutput : longOutput,
                    op,
                    NO_ROOT);
            return scalars[1];
        } catch (RuntimeException | Error e) {
            throw Exceptions.translate(e, health);
        } finally {
            leaveBlocking();
        }
    }

    /** Makes a blocking call that is composed of others, each of which goes through {@link #run}. */
    <T> T compose(Supplier<T> calls) {
        enterBlocking();
        try {
            return calls.get();
        } catch (RuntimeException | Error e) {
            throw Exceptions.translate(e, health);
        } finally {
            leaveBlocking();
        }
    }

    /** Ranks must agree on the order of collectives, which two threads that race cannot. The caller holds the gate. */
    void checkNotBlocking() {
        if (state.isBlocking()) {
            throw new IllegalStateException("a call is in progress: another thread is in a blocking collective on "
                    + state.group().name() + ". Give each thread a dup() of the communicator.");
        }
    }

    /** Runs a call to its end, inside the gate. */
    void run(Collective collective, Purpose purpose, Object input, Object output, @Nullable Op op, int root) {
        Call stalled = start(collective, purpose, input, output, op, root, true);
        if (stalled != null) {
            engine.await(stalled);
            dispatcher.finish(stalled);
        }
        health.checkAfterCall();
    }

    /** Starts a call, inside the gate. Returns null if it has ended at once; otherwise {@link #finish} must follow. */
    @Nullable
    Call start(
            Collective collective,
            Purpose purpose,
            @Nullable Object input,
            @Nullable Object output,
            @Nullable Op op,
            int root,
            boolean waits) {
        try {
            arguments.bind(dispatcher.next(), collective, purpose, input, output, op, root);
            return dispatcher.start(waits, input, output, holder);
        } finally {
            // Raw addresses do not keep memory alive.
            Reference.reachabilityFence(input);
            Reference.reachabilityFence(output);
        }
    }

    void checkHealth() {
        try {
            health.check();
        } catch (Failure e) {
            throw Exceptions.translate(e, health.rank());
        }
    }

    void finish(Call call) {
        dispatcher.finish(call);
    }

    /** Checks the arguments as they are now, inside the gate, and starts nothing. */
    void check(Collective collective, @Nullable Object input, @Nullable Object output, @Nullable Op op, int root) {
        CallDescriptor call = dispatcher.next();
        arguments.bind(call, collective, Purpose.USER, input, output, op, root);
        call.operands().forget();
    }

    /** The arguments follow the rules of an allreduce whose output is the accumulator. */
    void reduceLocal(Span input, Span accumulator, Op op) {
        engine.enter();
        try {
            CallDescriptor call = dispatcher.next();
            arguments.bind(call, Collective.ALLREDUCE, Purpose.USER, input, accumulator, op, NO_ROOT);
            Object base = accumulator.base;
            long address = accumulator.address;
            Objects.requireNonNull(call.reduction())
                    .combine(input.base, input.address, base, address, base, address, input.bytes);
            call.operands().forget();
        } catch (UserReduction.Thrown e) {
            throw new MusterException(e.getMessage() + ".", e.getCause());
        } finally {
            engine.leave();
            Reference.reachabilityFence(input);
            Reference.reachabilityFence(accumulator);
        }
    }

    /** An operand that this rank does not use may be anything, even closed or null. */
    private static void hold(Operation call, @Nullable Object operand) {
        if (operand instanceof Span[] spans) {
            for (Span span : spans) {
                call.hold(span.storage);
            }
        } else if (operand != null) {
            call.hold(Arguments.spanOf(operand).storage);
        }
    }

    private void enterBlocking() {
        engine.enter();
        if (state.isBlocking()) {
            try {
                checkNotBlocking();
            } finally {
                engine.leave();
            }
        }
        state.setBlocking(true);
    }

    private void leaveBlocking() {
        try {
            state.setBlocking(false);
        } finally {
            engine.leave();
        }
    }
}
