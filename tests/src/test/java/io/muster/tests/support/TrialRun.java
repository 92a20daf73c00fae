package io.muster.tests.support;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Nonblocking;
import io.muster.Op;
import io.muster.Request;
import io.muster.Span;
import io.muster.internal.plan.Shapes;
import io.muster.spi.Collective;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;

/** One rank's side of a trial. The method is found by name, since all call styles take the same arguments. */
final class TrialRun implements AutoCloseable {
    private final Trial trial;
    private final Communicator world;
    private final Collective collective;
    private final Method method;
    private final Operand input;
    private final Operand output;

    /** Where this rank's single block lies in an operand that it shares with the per-rank one. */
    private final int inputAt;

    private final int outputAt;
    private long[][] given;
    private long[][] expected;

    TrialRun(Trial trial, Communicator world) {
        this.trial = trial;
        this.world = world;
        this.collective = trial.collective();
        this.method = find(trial.style() == Trial.Style.BLOCKING ? Communicator.class : Nonblocking.class);
        compute(0);
        Random random = new Random(trial.seed() + 7919L * world.rank());
        boolean shared = (trial.inPlace() || collective == Collective.BCAST) && given.length > 0 && expected.length > 0;
        boolean manyIn = Shapes.hasInputPerRank(collective);
        boolean manyOut = Shapes.hasOutputPerRank(collective);
        if (shared) {
            input = manyIn ? operand(given, 0, random) : operand(expected, manyOut ? 1 : 0, random);
            output = input;
        } else {
            input = operand(given, 0, random);
            output = operand(expected, collective == Collective.BCAST ? 0 : 1, random);
        }
        inputAt = shared && !manyIn && manyOut ? world.rank() : 0;
        outputAt = shared && manyIn && !manyOut ? world.rank() : 0;
    }

    void check() {
        prepare();
        switch (trial.style()) {
            case BLOCKING -> invoke(world);
            case ASYNC -> invoke(world.async()).await();
            case PERSISTENT -> {
                Request request = invoke(world.persistent());
                request.start().await();
                verify();
                compute(1);
                prepare();
                request.start().await();
            }
        }
        verify();
    }

    @Override
    public void close() {
        Stream.of(input, output).filter(operand -> operand != null).forEach(Operand::close);
    }

    private void compute(int round) {
        Reference reference = new Reference(trial, world.size(), round);
        given = reference.input(world.rank());
        expected = reference.output(world.rank());
    }

    private Operand operand(long[][] blocks, int parameter, Random random) {
        if (blocks.length == 0) {
            return null;
        }
        long[] counts = Arrays.stream(blocks).mapToLong(block -> block.length).toArray();
        return new Operand(world, trial.type(), counts, method.getParameterTypes()[parameter] == Span.class, random);
    }

    private void prepare() {
        Stream.of(input, output).filter(operand -> operand != null).forEach(operand -> operand.scramble(trial.seed()));
        for (int block = 0; block < given.length; block++) {
            input.expect(inputAt + block, given[block]);
        }
        Stream.of(input, output).filter(operand -> operand != null).forEach(Operand::store);
    }

    private void verify() {
        if (output != null) {
            boolean written = collective != Collective.EXSCAN || world.rank() > 0;
            for (int block = 0; written && block < expected.length; block++) {
                output.expect(outputAt + block, expected[block]);
            }
            output.verify("output");
        }
        if (input != null && input != output) {
            input.verify("input");
        }
    }

    private Request invoke(Object target) {
        Class<?>[] forms = method.getParameterTypes();
        Object[] arguments = new Object[forms.length];
        for (int i = 0; i < forms.length; i++) {
            if (forms[i] == Op.class) {
                arguments[i] = trial.fold().op();
            } else if (forms[i] == int.class) {
                arguments[i] = trial.root();
            } else if (i == 0 && collective != Collective.BCAST) {
                arguments[i] = argument(forms[i], input, Shapes.hasInputPerRank(collective), inputAt);
            } else {
                arguments[i] = argument(forms[i], output, Shapes.hasOutputPerRank(collective), outputAt);
            }
        }
        try {
            return (Request) method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e.getCause());
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    private static Object argument(Class<?> form, Operand operand, boolean perRank, int block) {
        if (operand == null) {
            return form == Blocks.class ? Blocks.EMPTY : Span.EMPTY;
        }
        return perRank ? operand.whole(form) : operand.block(block);
    }

    private Method find(Class<?> owner) {
        return Arrays.stream(owner.getMethods())
                .filter(candidate ->
                        candidate.getName().equalsIgnoreCase(collective.name().replace("_", "")))
                .filter(candidate ->
                        candidate.getReturnType() == void.class || candidate.getReturnType() == Request.class)
                .findFirst()
                .orElseThrow();
    }
}
