package mpi;

import io.muster.Serializer;
import io.muster.internal.serial.ObjectStreams;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** So many items of a datatype of objects, in a program's array. Nothing is checked until it is used. */
record ObjectBlock(@Nullable Object buffer, long offset, int count, Datatype type) {
    /** The ranks run one program and have proved to each other that they do, so any class is read. */
    static final Serializer<Object[]> SERIALIZER = new Serializer<>() {
        private static final long serialVersionUID = 1;

        @Override
        public byte[] serialize(Object[] values) throws IOException {
            return ObjectStreams.write(values);
        }

        @Override
        public Object[] deserialize(byte[] bytes) throws IOException {
            return (Object[]) Objects.requireNonNull(ObjectStreams.readAny(bytes));
        }
    };

    /** Equal blocks, one after another. */
    static IntFunction<ObjectBlock> even(@Nullable Object buffer, int offset, int count, Datatype type) {
        return rank -> new ObjectBlock(buffer, offset + (long) rank * count * type.Extent(), count, type);
    }

    static IntFunction<ObjectBlock> listed(
            @Nullable Object buffer, int offset, int[] counts, int[] displs, Datatype type) {
        return rank -> new ObjectBlock(buffer, offset + (long) displs[rank] * type.Extent(), counts[rank], type);
    }

    Object[] read() {
        return Arrays.stream(type.indices(offset, count))
                .mapToObj(index -> array()[index])
                .toArray();
    }

    /** There may be fewer values than it has room for. */
    void write(Object @Nullable [] values) {
        int[] indices = type.indices(offset, count);
        if (Objects.requireNonNull(values).length > indices.length) {
            throw new MPIException(values.length + " objects were sent to a block of " + indices.length
                    + ". Raise the receive count.");
        }
        for (int each = 0; each < values.length; each++) {
            array()[indices[each]] = values[each];
        }
    }

    Object[] array() {
        if (!type.holdsObjects() || !(buffer instanceof Object[] array)) {
            throw type.wrongArray(buffer);
        }
        return array;
    }
}
