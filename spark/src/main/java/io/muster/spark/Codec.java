package io.muster.spark;

import java.io.Serializable;
import net.openhft.chronicle.bytes.BytesIn;
import net.openhft.chronicle.bytes.BytesOut;

/** Turns keys or values into bytes and back. A value must be able to tell where it ends. */
public interface Codec<T> extends Serializable {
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
        return Codecs.OfStrings.INSTANCE;
    }
}
