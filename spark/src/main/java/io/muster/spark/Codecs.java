package io.muster.spark;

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

    enum OfStrings implements Codec<String> {
        INSTANCE;

        private static final int MOST_LENGTH_BYTES = 10;
        private static final int MOST_BYTES_PER_CHAR = 3;

        @Override
        public long mostBytes(String value) {
            return MOST_LENGTH_BYTES
                    + (long) MOST_BYTES_PER_CHAR * refuseNull(value, "strings").length();
        }

        @Override
        public void write(String value, BytesOut<?> out) {
            out.writeUtf8(refuseNull(value, "strings"));
        }

        @Override
        public String read(BytesIn<?> in) {
            return Objects.requireNonNull(in.readUtf8());
        }
    }
}
