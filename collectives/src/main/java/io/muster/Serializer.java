package io.muster;

import java.io.IOException;
import java.io.Serializable;

/**
 * Turns objects into bytes and back. It is never given null, and may be used by several threads at once. It is
 * serializable so that it can be sent to where it is needed, as Spark does.
 */
public interface Serializer<T> extends Serializable {
    /** The bytes of a value. The caller only reads them. */
    byte[] serialize(T value) throws IOException;

    /** The value that {@link #serialize} gave these bytes for. It may keep them. */
    T deserialize(byte[] bytes) throws IOException;

    /** For byte arrays, as they are. */
    static Serializer<byte[]> bytes() {
        return Serializers.OfBytes.INSTANCE;
    }

    /** For any string. */
    static Serializer<String> strings() {
        return Serializers.OfStrings.INSTANCE;
    }

    /**
     * Java's serialization, for values of up to 256 MiB that nest at most 200 deep. It reads only these classes: the
     * ones given; those that their fields' types name, and so on; the subclasses that a sealed one permits; those of
     * {@code java.lang}, {@code java.util} with its concurrent packages, {@code java.math} and {@code java.time}; and
     * arrays of any of them.
     */
    static <T> Serializer<T> java(Class<T> type, Class<?>... alsoAllowed) {
        return JavaSerializer.of(type, alsoAllowed);
    }
}
