package io.muster.tests.support;

import io.muster.Span;
import io.muster.Type;

/** Elements of any type as whole numbers. Floating-point ones are kept small, so that arithmetic on them is exact. */
public final class Numbers {
    private Numbers() {}

    public static long get(Span span, long index) {
        return switch (span.type()) {
            case BOOLEAN -> span.getBoolean(index) ? 1 : 0;
            case BYTE -> span.getByte(index);
            case CHAR -> span.getChar(index);
            case SHORT -> span.getShort(index);
            case INT -> span.getInt(index);
            case LONG -> span.getLong(index);
            case FLOAT -> whole(span.getFloat(index));
            case DOUBLE -> whole(span.getDouble(index));
        };
    }

    public static void set(Span span, long index, long value) {
        switch (span.type()) {
            case BOOLEAN -> span.setBoolean(index, value != 0);
            case BYTE -> span.setByte(index, (byte) value);
            case CHAR -> span.setChar(index, (char) value);
            case SHORT -> span.setShort(index, (short) value);
            case INT -> span.setInt(index, (int) value);
            case LONG -> span.setLong(index, value);
            case FLOAT -> span.setFloat(index, value);
            case DOUBLE -> span.setDouble(index, value);
        }
    }

    static boolean isFloatingPoint(Type type) {
        return type == Type.FLOAT || type == Type.DOUBLE;
    }

    /** The value after wrapping around. */
    static long narrow(Type type, long value) {
        return switch (type) {
            case BOOLEAN -> value & 1;
            case BYTE -> (byte) value;
            case CHAR -> (char) value;
            case SHORT -> (short) value;
            case INT -> (int) value;
            case LONG, FLOAT, DOUBLE -> value;
        };
    }

    /** Turns random bits into a value of the type. */
    static long draw(Type type, long bits) {
        return isFloatingPoint(type) ? bits % 100_000 : narrow(type, bits);
    }

    private static long whole(double value) {
        return value == Math.rint(value) ? (long) value : Long.MIN_VALUE;
    }
}
