package io.muster.spark;

import java.util.Objects;
import net.openhft.chronicle.bytes.BytesIn;
import net.openhft.chronicle.bytes.BytesOut;

/** The built-in codecs. */
final class Codecs {
    private Codecs() {}

    enum OfBytes implements Codec<byte[]> {
        INSTANCE;

        @Override
        public long mostBytes(byte[] value) {
            return (long) Integer.BYTES + value.length;
        }

        @Override
        public void write(byte[] value, BytesOut<?> out) {
            out.writeInt(value.length).write(value);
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
            return Long.BYTES;
        }

        @Override
        public void write(Long value, BytesOut<?> out) {
            out.writeLong(value);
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
            return MOST_LENGTH_BYTES + (long) MOST_BYTES_PER_CHAR * value.length();
        }

        @Override
        public void write(String value, BytesOut<?> out) {
            out.writeUtf8(value);
        }

        @Override
        public String read(BytesIn<?> in) {
            return Objects.requireNonNull(in.readUtf8());
        }
    }
}
