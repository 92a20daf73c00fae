package io.muster;

import java.io.IOException;
import java.io.Serializable;

/**
 * Turns objects into bytes and back. It is never given null, and may be used by several threads at once. It is {@link
 * Serializable} so that Spark can send it to its executors.
 */
public interface Serializer<T> extends Serializable {
    /** The bytes of a value. The caller only reads them. */
    byte[] serialize(T value) throws IOException;

    /** Rebuilds a value from the bytes that {@link #serialize} returned. It may keep the array. */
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
     * Java's serialization, for values of up to 256 MiB that nest at most 200 deep. It reads only these classes, and
     * arrays of them:
     *
     * <ul>
     *   <li>the given classes, and the declared types of their fields, recursively;
     *   <li>the permitted subclasses of any of those that is sealed;
     *   <li>those in {@code java.lang}, {@code java.math}, {@code java.time}, and {@code java.util} with its concurrent
     *       packages.
     * </ul>
     */
    static <T> Serializer<T> java(Class<T> type, Class<?>... alsoAllowed) {
        return JavaSerializer.of(type, alsoAllowed);
    }
}
