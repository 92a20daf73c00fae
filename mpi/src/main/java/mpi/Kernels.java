package mpi;

import io.muster.Span;
import io.muster.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The predefined ops on the types that the engine does not know: pairs and complex numbers. */
final class Kernels {
    private static final io.muster.Op FLOAT_PRODUCT =
            io.muster.Op.ofRecords(2, Kernels::multiplyFloats).commutative();
    private static final io.muster.Op DOUBLE_PRODUCT =
            io.muster.Op.ofRecords(2, Kernels::multiplyDoubles).commutative();
    private static final io.muster.Op[] LEAST = locators(-1);
    private static final io.muster.Op[] GREATEST = locators(1);

    private Kernels() {}

    static boolean isDefined(io.muster.Op op, BasicType basic) {
        boolean locates = op == io.muster.Op.MINLOC || op == io.muster.Op.MAXLOC;
        if (locates || basic.isPair) return locates && basic.isPair;
        if (op == io.muster.Op.SUM || op == io.muster.Op.PROD) return true;
        if (op == io.muster.Op.MIN || op == io.muster.Op.MAX) return !basic.isComplex();
        return basic.value != Type.FLOAT && basic.value != Type.DOUBLE;
    }

    static io.muster.Op of(io.muster.Op op, BasicType basic) {
        if (basic.isPair) {
            return (op == io.muster.Op.MINLOC ? LEAST : GREATEST)[basic.value.ordinal()];
        }
        if (basic.isComplex() && op == io.muster.Op.PROD) {
            return basic.value == Type.FLOAT ? FLOAT_PRODUCT : DOUBLE_PRODUCT;
        }
        return op;
    }

    /** By the type of the value. */
    private static io.muster.Op[] locators(int sign) {
        return Arrays.stream(Type.values())
                .map(value -> io.muster.Op.ofRecords(
                                value.bytes() + Integer.BYTES,
                                (left, right, result) -> locate(value, sign, left, right, result))
                        .commutative())
                .toArray(io.muster.Op[]::new);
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
