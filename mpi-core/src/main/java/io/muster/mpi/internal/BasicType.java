package io.muster.mpi.internal;

import io.muster.Type;

/** The predefined datatypes, of which all others are built. */
public enum BasicType {
    BYTE(Type.BYTE, Type.BYTE),
    UNSIGNED_BYTE(Type.BYTE, Type.BYTE),
    BOOLEAN(Type.BOOLEAN, Type.BYTE),
    CHAR(Type.CHAR, Type.CHAR),
    SHORT(Type.SHORT, Type.SHORT),
    INT(Type.INT, Type.INT),
    LONG(Type.LONG, Type.LONG),
    FLOAT(Type.FLOAT, Type.FLOAT),
    DOUBLE(Type.DOUBLE, Type.DOUBLE),
    FLOAT_COMPLEX(Type.FLOAT, Type.FLOAT),
    DOUBLE_COMPLEX(Type.DOUBLE, Type.DOUBLE),
    SHORT_TWIN(Type.SHORT, Type.SHORT),
    INT_TWIN(Type.INT, Type.INT),
    LONG_TWIN(Type.LONG, Type.LONG),
    FLOAT_TWIN(Type.FLOAT, Type.FLOAT),
    DOUBLE_TWIN(Type.DOUBLE, Type.DOUBLE),

    /** Laid out as an int, which is also what stands for it in a message. */
    OBJECT(Type.INT, Type.INT),
    INT2(Type.INT),
    SHORT_INT(Type.SHORT),
    LONG_INT(Type.LONG),
    FLOAT_INT(Type.FLOAT),
    DOUBLE_INT(Type.DOUBLE);

    /** The type of the arrays that hold it. */
    public final Type base;

    /** The type as which a reduction sees it. */
    public final Type reducedAs;

    /** The type of its first number. */
    public final Type value;

    /** Whether an int index follows the value. */
    public final boolean isPair;

    BasicType(Type base, Type reducedAs) {
        this.base = base;
        this.reducedAs = reducedAs;
        value = base;
        isPair = false;
    }

    BasicType(Type value) {
        base = Type.BYTE;
        reducedAs = Type.BYTE;
        this.value = value;
        isPair = true;
    }

    /** Whether it is a value and an index of one type. */
    boolean isTwin() {
        return compareTo(SHORT_TWIN) >= 0 && compareTo(DOUBLE_TWIN) <= 0;
    }

    public boolean isComplex() {
        return this == FLOAT_COMPLEX || this == DOUBLE_COMPLEX;
    }
}
