package io.muster.tests.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.muster.Blocks;
import io.muster.Communicator;
import io.muster.Span;
import io.muster.Type;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Blocks in a span with guard elements around them, beside a model of what the whole span should hold. */
final class Operand implements AutoCloseable {
    private static final int GUARD = 3;

    private final long[] counts;
    private final long[] offsets;
    private final long[] model;
    private final Span memory;
    private final Span span;
    private final Blocks blocks;

    /** Blocks that need not be packed lie, half of the time, in random order with gaps. */
    Operand(Communicator world, Type type, long[] counts, boolean packed, Random random) {
        this.counts = counts.clone();
        this.offsets = new long[counts.length];
        boolean scattered = !packed && random.nextBoolean();
        List<Integer> order = IntStream.range(0, counts.length).boxed().collect(Collectors.toList());
        if (scattered) {
            Collections.shuffle(order, random);
        }
        long end = 0;
        for (int block : order) {
            offsets[block] = end + (scattered ? random.nextInt(3) : 0);
            end = offsets[block] + counts[block];
        }
        model = new long[(int) end + 2 * GUARD];
        memory = Holder.values()[random.nextInt(Holder.values().length)].allocate(world, type, model.length);
        span = memory.slice(GUARD, end);
        blocks = scattered ? Blocks.of(span, counts.clone(), offsets.clone()) : Blocks.of(span, counts.clone());
    }

    /** The operand in the form that a parameter takes. */
    Object whole(Class<?> form) {
        if (form == Blocks.class) {
            return blocks;
        }
        if (form == Span[].class) {
            return IntStream.range(0, counts.length).mapToObj(blocks::block).toArray(Span[]::new);
        }
        return span;
    }

    Span block(int block) {
        return blocks.block(block);
    }

    void scramble(long seed) {
        Arrays.setAll(model, i -> Numbers.draw(span.type(), seed + i));
    }

    void expect(int block, long[] values) {
        System.arraycopy(values, 0, model, GUARD + (int) offsets[block], values.length);
    }

    /** Makes the memory equal to the model. */
    void store() {
        for (int i = 0; i < model.length; i++) {
            Numbers.set(memory, i, model[i]);
        }
    }

    void verify(String role) {
        for (int i = 0; i < model.length; i++) {
            if (Numbers.get(memory, i) != model[i]) {
                throw new AssertionError(
                        "element " + (i - GUARD) + " of the " + role + " is " + Numbers.get(memory, i) + ", not "
                                + model[i] + "; counts " + Arrays.toString(counts) + " at " + Arrays.toString(offsets));
            }
        }
        for (int block = 0; block < counts.length; block++) {
            assertThat(blocks.count(block)).isEqualTo(counts[block]);
            assertThat(blocks.offset(block)).isEqualTo(offsets[block]);
        }
    }

    @Override
    public void close() {
        memory.close();
    }
}
