package io.muster.mpi.internal;

import io.muster.Op;
import io.muster.Span;
import io.muster.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;

/** The predefined ops on the types that the engine does not know: pairs, complex numbers and unsigned bytes. */
public final class MpiKernels {
    private static final Op FLOAT_PRODUCT =
            Op.ofRecords(2, MpiKernels::multiplyFloats).commutative();
    private static final Op DOUBLE_PRODUCT =
            Op.ofRecords(2, MpiKernels::multiplyDoubles).commutative();
    private static final Op LEAST_UNSIGNED = unsignedBytes(Math::min);
    private static final Op GREATEST_UNSIGNED = unsignedBytes(Math::max);
    private static final Op[] LEAST = locators(-1);
    private static final Op[] GREATEST = locators(1);

    private MpiKernels() {}

    public static boolean isDefined(Op op, BasicType basic) {
        boolean locates = op == Op.MINLOC || op == Op.MAXLOC;
        if (basic == BasicType.OBJECT) return false;
        if (locates && basic.isTwin()) return true;
        if (locates || basic.isPair) return locates && basic.isPair;
        if (op == Op.SUM || op == Op.PROD) return true;
        if (op == Op.MIN || op == Op.MAX) return !basic.isComplex();
        return basic.value != Type.FLOAT && basic.value != Type.DOUBLE;
    }

    public static Op of(Op op, BasicType basic) {
        if (basic.isPair) {
            return (op == Op.MINLOC ? LEAST : GREATEST)[basic.value.ordinal()];
        }
        if (basic == BasicType.UNSIGNED_BYTE && (op == Op.MIN || op == Op.MAX)) {
            return op == Op.MIN ? LEAST_UNSIGNED : GREATEST_UNSIGNED;
        }
        if (basic.isComplex() && op == Op.PROD) {
            return basic.value == Type.FLOAT ? FLOAT_PRODUCT : DOUBLE_PRODUCT;
        }
        return op;
    }

    private static Op unsignedBytes(IntBinaryOperator choice) {
        return Op.ofRecords(1, (left, right, result) -> {
                    for (long at = 0; at < result.count(); at++) {
                        result.setByte(at, (byte) choice.applyAsInt(left.getByte(at) & 0xFF, right.getByte(at) & 0xFF));
                    }
                })
                .commutative();
    }

    /** By the type of the value. */
    private static Op[] locators(int sign) {
        return Arrays.stream(Type.values())
                .map(value -> Op.ofRecords(
                                value.bytes() + Integer.BYTES,
                                (left, right, result) -> locate(value, sign, left, right, result))
                        .commutative())
                .toArray(Op[]::new);
    }

    private static void locate(Type value, int sign, Span left, Span right, Span result) {
        ByteBuffer lefts = left.asByteBuffer();
        ByteBuffer rights = right.asByteBuffer();
        ByteBuffer results = result.asByteBuffer();
        int pairBytes = value.bytes() + Integer.BYTES;
        for (int at = 0; at < results.capacity(); at += pairBytes) {
            int order = compare(value, sign, lefts, rights, at);
            int index = at + value.bytes();
            boolean leftWins = order > 0 || (order == 0 && lefts.getInt(index) < rights.getInt(index));
            results.put(at, leftWins ? lefts : rights, at, pairBytes);
        }
    }

    /** Positive if the left value wins. NaN always does, and adding zero makes the two zeros equal. */
    private static int compare(Type value, int sign, ByteBuffer left, ByteBuffer right, int at) {
        return switch (value) {
            case SHORT -> sign * Short.compare(left.getShort(at), right.getShort(at));
            case INT -> sign * Integer.compare(left.getInt(at), right.getInt(at));
            case LONG -> sign * Long.compare(left.getLong(at), right.getLong(at));
            case FLOAT -> Float.compare(sign * left.getFloat(at) + 0f, sign * right.getFloat(at) + 0f);
            default -> Double.compare(sign * left.getDouble(at) + 0d, sign * right.getDouble(at) + 0d);
        };
    }

    private static void multiplyFloats(Span left, Span right, Span result) {
        for (long at = 0; at < result.count(); at += 2) {
            float real = left.getFloat(at);
            float imaginary = left.getFloat(at + 1);
            result.setFloat(at, real * right.getFloat(at) - imaginary * right.getFloat(at + 1));
            result.setFloat(at + 1, real * right.getFloat(at + 1) + imaginary * right.getFloat(at));
        }
    }

    private static void multiplyDoubles(Span left, Span right, Span result) {
        for (long at = 0; at < result.count(); at += 2) {
            double real = left.getDouble(at);
            double imaginary = left.getDouble(at + 1);
            result.setDouble(at, real * right.getDouble(at) - imaginary * right.getDouble(at + 1));
            result.setDouble(at + 1, real * right.getDouble(at + 1) + imaginary * right.getDouble(at));
        }
    }
}
