package io.muster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** The built-in serializers for plain data. */
final class Serializers {
    private Serializers() {}

    enum OfBytes implements Serializer<byte[]> {
        INSTANCE;

        @Override
        public byte[] serialize(byte[] value) {
            return value;
        }

        @Override
        public byte[] deserialize(byte[] bytes) {
            return bytes;
        }
    }

    /** UTF-8 would lose half a surrogate pair, so strings with surrogates go as chars, behind a byte that it lacks. */
    enum OfStrings implements Serializer<String> {
        INSTANCE;

        private static final byte CHARS = -1;

        @Override
        public byte[] serialize(String value) {
            for (int index = 0; index < value.length(); index++) {
                if (Character.isSurrogate(value.charAt(index))) {
                    byte[] bytes = new byte[Math.toIntExact(1 + 2L * value.length())];
                    ByteBuffer.wrap(bytes).put(CHARS).asCharBuffer().put(value);
                    return bytes;
                }
            }
            return value.getBytes(UTF_8);
        }

        @Override
        public String deserialize(byte[] bytes) {
            return bytes.length > 0 && bytes[0] == CHARS
                    ? ByteBuffer.wrap(bytes).position(1).asCharBuffer().toString()
                    : new String(bytes, UTF_8);
        }
    }
}
