package io.muster.tests.support;

import io.muster.Op;
import io.muster.Type;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** Each op beside its serial definition. */
public enum ReferenceOp {
    SUM(Op.SUM, Long::sum),
    PROD(Op.PROD, (a, b) -> a * b),
    MIN(Op.MIN, Math::min),
    MAX(Op.MAX, Math::max),
    LAND(Op.LAND, (a, b) -> a != 0 && b != 0 ? 1 : 0),
    LOR(Op.LOR, (a, b) -> a != 0 || b != 0 ? 1 : 0),
    LXOR(Op.LXOR, (a, b) -> (a != 0) != (b != 0) ? 1 : 0),
    BAND(Op.BAND, (a, b) -> a & b),
    BOR(Op.BOR, (a, b) -> a | b),
    BXOR(Op.BXOR, (a, b) -> a ^ b),
    MINLOC(Op.MINLOC, 2, (a, b) -> a[0] < b[0] || (a[0] == b[0] && a[1] < b[1]) ? a : b),
    MAXLOC(Op.MAXLOC, 2, (a, b) -> a[0] > b[0] || (a[0] == b[0] && a[1] < b[1]) ? a : b),
    /** The product of 2x2 matrices: a user's op that is not commutative. */
    MATRIX(4, false, (a, b) -> new long[] {
        a[0] * b[0] + a[1] * b[2], a[0] * b[1] + a[1] * b[3], a[2] * b[0] + a[3] * b[2], a[2] * b[1] + a[3] * b[3]
    }),
    /** Sum, least and greatest: a commutative user's op whose records divide no power of two. */
    SUMMARY(3, true, (a, b) -> new long[] {a[0] + b[0], Math.min(a[1], b[1]), Math.max(a[2], b[2])});

    private final Op op;
    private final int recordCount;
    private final OnRecords definition;

    ReferenceOp(Op op, LongBinaryOperator definition) {
        this(op, 1, (a, b) -> new long[] {definition.applyAsLong(a[0], b[0])});
    }

    ReferenceOp(int recordCount, boolean commutative, OnRecords definition) {
        this(usersOp(recordCount, commutative, definition), recordCount, definition);
    }

    ReferenceOp(Op op, int recordCount, OnRecords definition) {
        this.op = op;
        this.recordCount = recordCount;
        this.definition = definition;
    }

    public Op op() {
        return op;
    }

    public int recordCount() {
        return recordCount;
    }

    public List<Type> types() {
        return Arrays.stream(Type.values())
                .filter(type -> switch (this) {
                    case LAND, LOR, LXOR -> !Numbers.isFloatingPoint(type);
                    case BAND, BOR, BXOR -> !Numbers.isFloatingPoint(type) && type != Type.BOOLEAN;
                    default -> type != Type.BOOLEAN;
                })
                .toList();
    }

    /** Turns random bits into an operand that makes this op's result exact and telling. */
    long draw(Type type, long bits) {
        return switch (this) {
            case PROD ->
                Numbers.isFloatingPoint(type) ? (bits < 0 ? -1 : 1) * (1 + (bits & 1)) : Numbers.draw(type, bits | 1);
            case MATRIX -> Numbers.isFloatingPoint(type) ? bits & 1 : Numbers.draw(type, bits);
            case LAND, LOR, LXOR, MINLOC, MAXLOC -> Numbers.narrow(type, bits % 4);
            default -> Numbers.draw(type, bits);
        };
    }

    long[] combine(Type type, long[] left, long[] right) {
        long[] result = new long[left.length];
        for (int at = 0; at < left.length; at += recordCount) {
            long[] record = definition.apply(
                    Arrays.copyOfRange(left, at, at + recordCount), Arrays.copyOfRange(right, at, at + recordCount));
            for (int i = 0; i < recordCount; i++) {
                result[at + i] = Numbers.narrow(type, record[i]);
            }
        }
        return result;
    }

    private static Op usersOp(int recordCount, boolean commutative, OnRecords definition) {
        Op op = Op.ofRecords(recordCount, (left, right, result) -> {
            long[] a = new long[recordCount];
            long[] b = new long[recordCount];
            for (long at = 0; at < result.count(); at += recordCount) {
                for (int i = 0; i < recordCount; i++) {
                    a[i] = Numbers.get(left, at + i);
                    b[i] = Numbers.get(right, at + i);
                }
                long[] record = definition.apply(a, b);
                for (int i = 0; i < recordCount; i++) {
                    Numbers.set(result, at + i, record[i]);
                }
            }
        });
        return commutative ? op.commutative() : op;
    }

    private interface OnRecords {
        long[] apply(long[] left, long[] right);
    }
}
