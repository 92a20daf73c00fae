package io.muster.spark;

import io.muster.Serializer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import net.openhft.chronicle.bytes.BytesIn;
import net.openhft.chronicle.bytes.BytesOut;
import org.jspecify.annotations.Nullable;

/** The built-in codecs. */
final class Codecs {
    static final String NULL_REMEDY = "Wrap the codec in Codec.nullable, or filter the nulls out.";

    private Codecs() {}

    static <T> T refuseNull(@Nullable T value, String codec) {
        if (value == null) {
            throw new NullPointerException("Codec." + codec + " cannot write null. " + NULL_REMEDY);
        }
        return value;
    }

    record OrNull<T>(Codec<T> codec) implements Codec<@Nullable T> {
        OrNull {
            Objects.requireNonNull(codec, "codec");
        }

        @Override
        public long mostBytes(@Nullable T value) {
            return 1 + (value == null ? 0 : codec.mostBytes(value));
        }

        @Override
        public void write(@Nullable T value, BytesOut<?> out) {
            out.writeBoolean(value != null);
            if (value != null) {
                codec.write(value, out);
            }
        }

        @Override
        public @Nullable T read(BytesIn<?> in) {
            return in.readBoolean() ? codec.read(in) : null;
        }
    }

    enum OfBytes implements Codec<byte[]> {
        INSTANCE;

        @Override
        public long mostBytes(byte[] value) {
            return (long) Integer.BYTES + refuseNull(value, "bytes").length;
        }

        @Override
        public void write(byte[] value, BytesOut<?> out) {
            out.writeInt(refuseNull(value, "bytes").length).write(value);
        }

        @Override
        public byte[] read(BytesIn<?> in) {
            byte[] value = new byte[in.readInt()];
            in.read(value);
            return value;
        }
    }

    enum OfLongs implements Codec<Long> {
        INSTANCE;

        @Override
        public long mostBytes(Long value) {
            refuseNull(value, "longs");
            return Long.BYTES;
        }

        @Override
        public void write(Long value, BytesOut<?> out) {
            out.writeLong(refuseNull(value, "longs"));
        }

        @Override
        public Long read(BytesIn<?> in) {
            return in.readLong();
        }
    }

    /** The size is known only once a value is serialized, so the write that follows reuses those bytes. */
    static final class Serialized<T> implements Codec<T> {
        private static final long serialVersionUID = 1;

        private record Encoded(Object value, byte[] bytes) {}

        private final Serializer<T> serializer;
        private final String name;

        /** Threads may overwrite each other's, which only costs them a second serialization. */
        private transient @Nullable Encoded latest;

        Serialized(Serializer<T> serializer, String name) {
            this.serializer = Objects.requireNonNull(serializer, "serializer");
            this.name = name;
        }

        @Override
        public long mostBytes(T value) {
            Encoded encoded = new Encoded(value, serialize(value));
            latest = encoded;
            return OfBytes.INSTANCE.mostBytes(encoded.bytes);
        }

        @Override
        @SuppressWarnings("ReferenceEquality") // It is the very object that was just measured.
        public void write(T value, BytesOut<?> out) {
            Encoded encoded = latest;
            latest = null;
            OfBytes.INSTANCE.write(encoded != null && encoded.value == value ? encoded.bytes : serialize(value), out);
        }

        @Override
        public T read(BytesIn<?> in) {
            try {
                return serializer.deserialize(OfBytes.INSTANCE.read(in));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private byte[] serialize(T value) {
            try {
                return serializer.serialize(refuseNull(value, name));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
