package mpi;

import io.muster.Type;

/** The predefined datatypes, of which all others are built. */
enum BasicType {
    BYTE(Type.BYTE, Type.BYTE),
    BOOLEAN(Type.BOOLEAN, Type.BYTE),
    CHAR(Type.CHAR, Type.CHAR),
    SHORT(Type.SHORT, Type.SHORT),
    INT(Type.INT, Type.INT),
    LONG(Type.LONG, Type.LONG),
    FLOAT(Type.FLOAT, Type.FLOAT),
    DOUBLE(Type.DOUBLE, Type.DOUBLE),
    FLOAT_COMPLEX(Type.FLOAT, Type.FLOAT),
    DOUBLE_COMPLEX(Type.DOUBLE, Type.DOUBLE),
    INT2(Type.INT),
    SHORT_INT(Type.SHORT),
    LONG_INT(Type.LONG),
    FLOAT_INT(Type.FLOAT),
    DOUBLE_INT(Type.DOUBLE);

    /** The type of the arrays that hold it. */
    final Type base;

    /** The type as which a reduction sees it. */
    final Type reducedAs;

    /** The type of its first number. */
    final Type value;

    /** Whether an int index follows the value. */
    final boolean isPair;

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

    boolean isComplex() {
        return this == FLOAT_COMPLEX || this == DOUBLE_COMPLEX;
    }
}
