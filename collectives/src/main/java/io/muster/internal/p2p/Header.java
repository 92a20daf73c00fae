package io.muster.internal.p2p;

import io.muster.internal.os.Memory;
import io.muster.internal.shm.pipe.Pipe;
import org.jspecify.annotations.Nullable;

/** The 32 bytes in front of a frame's payload. Mutable, so that one instance serves all frames. */
public final class Header {
    public static final int BYTES = Pipe.HEADER_BYTES;

    /** A whole message that needs no permission; its payload starts here. */
    static final int EAGER = 1;

    /** A message that waits to be asked for. Both sides number a link's offers from 0. */
    static final int OFFER = 2;

    /** Asks for the offer whose number is in {@link #size}. */
    static final int ACCEPT = 3;

    /** The payload of the offer whose number is in {@link #size} starts here. */
    static final int GRANTED = 4;

    /** More of the payload that started last. */
    static final int MORE = 5;

    /** Gives {@link #size} of the eager credits back. */
    static final int CREDIT = 6;

    int kind;
    int tag;
    long context;
    long check;
    long size;

    public void write(@Nullable Object base, long address) {
        Memory.putInt(base, address, kind);
        Memory.putInt(base, address + 4, tag);
        Memory.putLong(base, address + 8, context);
        Memory.putLong(base, address + 16, check);
        Memory.putLong(base, address + 24, size);
    }

    public void read(@Nullable Object base, long address) {
        kind = Memory.getInt(base, address);
        tag = Memory.getInt(base, address + 4);
        context = Memory.getLong(base, address + 8);
        check = Memory.getLong(base, address + 16);
        size = Memory.getLong(base, address + 24);
    }
}
