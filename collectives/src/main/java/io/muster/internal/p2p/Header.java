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

    private static final int TAG_OFFSET = 4;
    private static final int CONTEXT_OFFSET = 8;
    private static final int CHECK_OFFSET = 16;
    private static final int SIZE_OFFSET = 24;

    int kind;
    int tag;
    long context;
    long check;
    long size;

    static void write(@Nullable Object base, long address, int kind, int tag, long context, long check, long size) {
        Memory.putInt(base, address, kind);
        Memory.putInt(base, address + TAG_OFFSET, tag);
        Memory.putLong(base, address + CONTEXT_OFFSET, context);
        Memory.putLong(base, address + CHECK_OFFSET, check);
        Memory.putLong(base, address + SIZE_OFFSET, size);
    }

    /** Whether the header at an address is that of an eager message with these values. */
    static boolean isEager(long address, int tag, long context, long check, long size) {
        return ((Memory.getInt(address) ^ EAGER)
                        | (Memory.getInt(address + TAG_OFFSET) ^ tag)
                        | (Memory.getLong(address + CONTEXT_OFFSET) ^ context)
                        | (Memory.getLong(address + CHECK_OFFSET) ^ check)
                        | (Memory.getLong(address + SIZE_OFFSET) ^ size))
                == 0;
    }

    public void write(@Nullable Object base, long address) {
        write(base, address, kind, tag, context, check, size);
    }

    public void read(@Nullable Object base, long address) {
        kind = Memory.getInt(base, address);
        tag = Memory.getInt(base, address + TAG_OFFSET);
        context = Memory.getLong(base, address + CONTEXT_OFFSET);
        check = Memory.getLong(base, address + CHECK_OFFSET);
        size = Memory.getLong(base, address + SIZE_OFFSET);
    }
}
