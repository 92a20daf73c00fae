package io.muster.tests.support;

import io.muster.Communicator;
import io.muster.Span;
import io.muster.Type;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.agrona.concurrent.UnsafeBuffer;

/** The kinds of memory that a span can lie in. */
public enum Holder {
    ARRAY,
    HEAP_BUFFER,
    DIRECT_BUFFER,
    AGRONA,
    PRIVATE,
    SHARED;

    public Span allocate(Communicator world, Type type, int count) {
        int bytes = count * type.bytes();
        return switch (this) {
            case ARRAY -> array(type, count);
            case HEAP_BUFFER ->
                Span.of(ByteBuffer.allocate(bytes + 3).position(3).order(ByteOrder.nativeOrder()), type);
            case DIRECT_BUFFER -> Span.of(ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder()), type);
            case AGRONA -> Span.of(new UnsafeBuffer(new byte[bytes]), type);
            case PRIVATE -> Span.allocate(type, count);
            case SHARED -> world.allocateShared(type, count);
        };
    }

    private static Span array(Type type, int count) {
        return switch (type) {
            case BOOLEAN -> Span.of(new boolean[count]);
            case BYTE -> Span.of(new byte[count]);
            case CHAR -> Span.of(new char[count]);
            case SHORT -> Span.of(new short[count]);
            case INT -> Span.of(new int[count]);
            case LONG -> Span.of(new long[count]);
            case FLOAT -> Span.of(new float[count]);
            case DOUBLE -> Span.of(new double[count]);
        };
    }
}
