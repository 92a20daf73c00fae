package io.muster.spark;

import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import net.openhft.chronicle.bytes.BytesIn;
import net.openhft.chronicle.bytes.BytesOut;

/**
 * How the values of one Java class are written for a SQL type. The reader may give another class: the one that Spark
 * itself puts in a row.
 */
record SqlFormat<T>(
        Class<T> type, ToLongFunction<T> sizer, BiConsumer<BytesOut<?>, T> writer, Function<BytesIn<?>, ?> reader) {
    static <T> SqlFormat<T> fixed(
            Class<T> type, int bytes, BiConsumer<BytesOut<?>, T> writer, Function<BytesIn<?>, T> reader) {
        return new SqlFormat<>(type, value -> bytes, writer, reader);
    }

    static <T> SqlFormat<T> of(Class<T> type, Codec<T> codec) {
        return new SqlFormat<>(type, codec::mostBytes, (out, value) -> codec.write(value, out), codec::read);
    }

    /** The format of another class, whose values are converted to this one's. */
    <S> SqlFormat<S> from(Class<S> source, Function<S, T> convert) {
        return new SqlFormat<>(
                source,
                value -> sizer.applyAsLong(convert.apply(value)),
                (out, value) -> writer.accept(out, convert.apply(value)),
                reader);
    }

    long mostBytes(Object value) {
        return sizer.applyAsLong(type.cast(value));
    }

    void write(Object value, BytesOut<?> out) {
        writer.accept(out, type.cast(value));
    }
}
