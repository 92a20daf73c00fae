package io.muster.spark;

import io.muster.Serializer;
import java.io.Serializable;
import net.openhft.chronicle.bytes.BytesIn;
import net.openhft.chronicle.bytes.BytesOut;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Turns keys or values into bytes and back. The encoding must be self-delimiting: {@link #read} is not told the length.
 * Of the built-in codecs, only {@link #nullable} takes null.
 */
public interface Codec<T extends @Nullable Object> extends Serializable {
    /** An upper bound on what {@link #write} writes. */
    long mostBytes(T value);

    /** Writes a value. */
    void write(T value, BytesOut<?> out);

    /** Reads what {@link #write} wrote. */
    T read(BytesIn<?> in);

    /** The codec of byte arrays. */
    static Codec<byte[]> bytes() {
        return Codecs.OfBytes.INSTANCE;
    }

    /** The codec of longs. */
    static Codec<Long> longs() {
        return Codecs.OfLongs.INSTANCE;
    }

    /** The codec of strings. */
    static Codec<String> strings() {
        return new Codecs.Serialized<>(Serializer.strings(), "strings");
    }

    /** The codec of whatever a serializer takes. */
    static <T> Codec<T> of(Serializer<T> serializer) {
        return new Codecs.Serialized<>(serializer, "of");
    }

    /** A codec that takes null as well as the values of {@code codec}, for one more byte each. */
    static <T> Codec<@Nullable T> nullable(Codec<T> codec) {
        return new Codecs.OrNull<>(codec);
    }

    /**
     * The codec of rows that have the given schema. Any field, element or map value may be null. This is the only codec
     * that needs Spark SQL on the class path.
     *
     * @throws IllegalArgumentException if the schema has a type that is not supported, such as a user-defined one
     */
    static Codec<Row> rows(StructType schema) {
        return RowCodec.of(schema);
    }
}
