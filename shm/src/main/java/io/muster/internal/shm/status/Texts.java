package io.muster.internal.shm.status;

import io.muster.internal.os.Memory;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Short texts in fixed fields: a length, then UTF-8. A text that is too long loses its end. */
final class Texts {
    private static final long ARRAY_START = Memory.arrayStart(byte[].class);

    private Texts() {}

    static void put(long field, int fieldBytes, String text) {
        put(field, fieldBytes, text.getBytes(StandardCharsets.UTF_8));
    }

    static void put(long field, int fieldBytes, byte[] bytes) {
        int length = Math.min(bytes.length, fieldBytes - Integer.BYTES);
        Memory.copy(bytes, ARRAY_START, null, field + Integer.BYTES, length);
        Memory.putInt(field, length);
    }

    static String get(@Nullable Object base, long field, int fieldBytes) {
        int length = Math.max(0, Math.min(Memory.getInt(base, field), fieldBytes - Integer.BYTES));
        return new String(bytes(base, field + Integer.BYTES, length), StandardCharsets.UTF_8);
    }

    static byte[] bytes(@Nullable Object base, long address, int length) {
        byte[] bytes = new byte[length];
        Memory.copy(base, address, bytes, ARRAY_START, length);
        return bytes;
    }
}
