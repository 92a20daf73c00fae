package io.muster.internal.net;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Why a group did not form. Every member that came gets the same one. */
public final class RendezvousException extends IOException {
    private static final long serialVersionUID = 1;

    public enum Kind {
        /** Someone had not come, or not answered, by the deadline. */
        TIMEOUT,
        /** The members disagree about ranks or size. */
        MISMATCH,
        /** A member left, or could not go on. */
        MEMBER_FAILED,
        /** The join was cancelled, or this thread was interrupted and still is. */
        INTERRUPTED
    }

    private final Kind kind;
    private final int rank;

    RendezvousException(Kind kind, int rank, String message) {
        super(message);
        this.kind = kind;
        this.rank = rank;
    }

    public Kind kind() {
        return kind;
    }

    /** The rank at fault, or the first of them. */
    public int rank() {
        return rank;
    }

    byte[] encode() {
        byte[] text = String.valueOf(getMessage()).getBytes(StandardCharsets.UTF_8);
        ByteBuffer fields = ByteBuffer.allocate(1 + Integer.BYTES + text.length);
        return fields.put((byte) kind.ordinal()).putInt(rank).put(text).array();
    }

    static RendezvousException decode(byte[] bytes) {
        ByteBuffer fields = ByteBuffer.wrap(bytes);
        Kind kind = Kind.values()[fields.get()];
        return new RendezvousException(
                kind, fields.getInt(), StandardCharsets.UTF_8.decode(fields).toString());
    }
}
