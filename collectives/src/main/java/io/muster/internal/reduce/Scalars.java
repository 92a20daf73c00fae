package io.muster.internal.reduce;

import io.muster.internal.os.Memory;
import org.jspecify.annotations.Nullable;

/** Single elements of any type, held in a long: integers by value, floating-point numbers by their bits. */
final class Scalars {
    private Scalars() {}

    static long read(Element element, @Nullable Object base, long address) {
        return switch (element) {
            case BOOLEAN, BYTE -> Memory.getByte(base, address);
            case CHAR -> Short.toUnsignedLong(Memory.getShort(base, address));
            case SHORT -> Memory.getShort(base, address);
            case INT, FLOAT -> Memory.getInt(base, address);
            case LONG, DOUBLE -> Memory.getLong(base, address);
        };
    }

    static void write(Element element, @Nullable Object base, long address, long value) {
        switch (element) {
            case BOOLEAN, BYTE -> Memory.putByte(base, address, (byte) value);
            case CHAR, SHORT -> Memory.putShort(base, address, (short) value);
            case INT, FLOAT -> Memory.putInt(base, address, (int) value);
            case LONG, DOUBLE -> Memory.putLong(base, address, value);
        }
    }

    static boolean isNaN(Element element, long value) {
        return element == Element.FLOAT
                ? Float.isNaN(Float.intBitsToFloat((int) value))
                : element == Element.DOUBLE && Double.isNaN(Double.longBitsToDouble(value));
    }

    /** A total order, with NaN last, so that the ops built on it are commutative. */
    static int compare(Element element, long left, long right) {
        return switch (element) {
            case FLOAT -> Float.compare(Float.intBitsToFloat((int) left), Float.intBitsToFloat((int) right));
            case DOUBLE -> Double.compare(Double.longBitsToDouble(left), Double.longBitsToDouble(right));
            default -> Long.compare(left, right);
        };
    }
}
