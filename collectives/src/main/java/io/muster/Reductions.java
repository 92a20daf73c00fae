package io.muster;

import io.muster.internal.reduce.Kernels;
import io.muster.internal.reduce.Operator;
import io.muster.internal.reduce.Reduction;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** The reductions of one join. They hold working arrays, so they are made once and not shared between joins. */
final class Reductions {
    private static final int TYPES = Type.values().length;

    private final @Nullable Reduction[] builtIn = new Reduction[Operator.values().length * TYPES];
    private final Map<Op, @Nullable Reduction[]> ofUsers = new WeakHashMap<>();

    Reduction of(Op op, Type type) {
        Reduction known = builtIn[op.operator.ordinal() * TYPES + type.ordinal()];
        return known != null ? known : find(op, type);
    }

    private Reduction find(Op op, Type type) {
        if (op.combiner == null) {
            Reduction kernel = Kernels.of(op.operator, type.element);
            builtIn[op.operator.ordinal() * TYPES + type.ordinal()] = kernel;
            return kernel;
        }
        if (op.onlyType != null && op.onlyType != type) {
            throw new IllegalArgumentException("this op combines " + op.onlyType + ", not " + type + ".");
        }
        @Nullable Reduction[] byType = ofUsers.computeIfAbsent(op, unknown -> new Reduction[TYPES]);
        Reduction reduction = byType[type.ordinal()];
        if (reduction == null) {
            reduction = new UserReduction(op, op.combiner, type);
            byType[type.ordinal()] = reduction;
        }
        return reduction;
    }
}
