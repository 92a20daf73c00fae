package io.muster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.muster.internal.text.Excerpt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Objects as they travel: their bytes, and then one that says what they are. A value that cannot be serialized travels
 * as the reason, so that those who wait for it throw too. One instance serves one call.
 */
final class ObjectFrames<T> {
    private static final byte VALUE = (byte) 0xF5;
    private static final byte NULL = (byte) 0xF6;
    private static final byte FAILURE = (byte) 0xF7;

    private final Serializer<T> serializer;
    private @Nullable MusterException failure;

    ObjectFrames(Serializer<T> serializer) {
        this.serializer = serializer;
    }

    /** One block for each value. */
    Blocks encodeAll(List<? extends @Nullable T> values) {
        List<Span> frames = new ArrayList<>();
        values.forEach(value -> frames.add(encode(value)));
        Blocks all = roomFor(frames.stream().mapToLong(Span::bytes).toArray());
        for (int index = 0; index < frames.size(); index++) {
            all.block(index).copyFrom(frames.get(index));
        }
        return all;
    }

    Span encode(@Nullable T value) {
        try {
            return value == null ? frame(new byte[0], NULL) : frame(serializer.serialize(value), VALUE);
        } catch (Throwable e) { // Other languages do not declare what they throw.
            failure = new MusterException("cannot serialize a " + typeOf(value) + ": " + e, e);
            return frame(Excerpt.ofMessage(failure.getMessage()).getBytes(UTF_8), FAILURE);
        }
    }

    /** Follows the transfer, so that the other ranks are not left in it. */
    void checkEncoded() {
        if (failure != null) {
            throw failure;
        }
    }

    List<@Nullable T> decodeAll(Blocks frames) {
        try (Span all = frames.span) {
            List<@Nullable T> values = new ArrayList<>();
            long offset = 0;
            for (long length : frames.counts) {
                values.add(decode(all.slice(offset, length), values.size()));
                offset += length;
            }
            return values;
        }
    }

    @Nullable
    T decode(Span frame, int sender) {
        checkEncoded();
        long length = frame.bytes - 1;
        byte kind = length < 0 ? 0 : frame.getByte(length);
        if (kind != VALUE && kind != NULL && kind != FAILURE) {
            throw new MismatchException(
                    "what rank " + sender + " sent is no object. Give objects and spans tags of their own.");
        }
        byte[] bytes = new byte[(int) length];
        Span.of(bytes).copyFrom(frame.slice(0, length));
        if (kind == FAILURE) {
            throw new MusterException("rank " + sender + " " + new String(bytes, UTF_8), null);
        }
        try {
            return kind == NULL ? null : serializer.deserialize(bytes);
        } catch (Exception e) {
            throw new MusterException("cannot deserialize the object from rank " + sender + ": " + e, e);
        }
    }

    static Blocks roomFor(long... lengths) {
        return Blocks.of(Spans.fresh(Type.BYTE, Arrays.stream(lengths).sum(), false, Spans.LONGEST_ARRAY), lengths);
    }

    private static Span frame(byte[] bytes, byte kind) {
        byte[] frame = Arrays.copyOf(bytes, bytes.length + 1);
        frame[bytes.length] = kind;
        return Span.of(frame);
    }

    private static String typeOf(@Nullable Object value) {
        return value == null ? "null" : value.getClass().getName();
    }
}
