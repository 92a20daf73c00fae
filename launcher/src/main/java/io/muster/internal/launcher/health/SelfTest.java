package io.muster.internal.launcher.health;

import io.muster.Communicator;
import io.muster.Muster;
import io.muster.Op;
import io.muster.Span;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** What the two ranks of {@code muster doctor} run. */
public final class SelfTest {
    /** Enough to go round the slots several times. */
    private static final int COUNT = 1 << 17;

    private SelfTest() {}

    public static void main(String[] args) {
        for (String transport : List.of("auto", "tcp")) {
            try (Communicator world = Muster.world().set("transport", transport).join()) {
                long[] values = multiples(world.rank() + 1);
                Span span = Span.of(values);
                world.allreduce(span, span, Op.SUM);
                if (!Arrays.equals(values, multiples(1 + 2))) {
                    throw new IllegalStateException("a sum is wrong with transport=" + transport + ".");
                }
            }
        }
    }

    private static long[] multiples(long factor) {
        return LongStream.range(0, COUNT).map(index -> index * factor).toArray();
    }
}
