package io.muster.internal.os;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Copies with non-temporal stores, which go to memory and leave the lines in no cache. An instance serves one thread at
 * a time.
 *
 * <p>Neither Java nor the C library offers such stores at these sizes, so the loop is given as x86-64 machine code. It
 * reads only a staging block: native code cannot address an array, and would not survive a truncated file mapping.
 */
public final class NonTemporalCopy {
    /** Each staged part costs a native call and a fence, and should stay in the core's own caches. */
    private static final int STAGE_BYTES = 64 << 10;

    /** {@code store(rdi = to, rsi = from, rdx = bytes)}, in SSE2, which every x86-64 processor has. */
    private static final String STORE_LOOP = "f30f1efa" //   endbr64
            + "31c0" //                                       xor     eax, eax
            + "f30f6f0406" //                           next: movdqu  xmm0, [rsi + rax]
            + "660fe70407" //                                 movntdq [rdi + rax], xmm0
            + "4883c010" //                                   add     rax, 16
            + "4839d0" //                                     cmp     rax, rdx
            + "72ed" //                                       jb      next
            + "0faef8" //                                     sfence
            + "c3"; //                                        ret

    private static final boolean AVAILABLE = !Libc.ARM && bindStoreLoop();

    private final NativeBlock stage = new NativeBlock(STAGE_BYTES);

    /** False on aarch64, and where executable memory is refused. */
    public static boolean isAvailable() {
        return AVAILABLE;
    }

    /** Copies to memory off the heap. The stores are ordered before any that follow, as ordinary ones are. */
    public void copy(@Nullable Object fromBase, long from, long to, long bytes) {
        // A line that is written in part would have to be merged in memory, so both ends get ordinary stores.
        long head = Math.min(bytes, -to & (Memory.CACHE_LINE - 1));
        long tail = head + ((bytes - head) & -Memory.CACHE_LINE);
        Memory.copy(fromBase, from, null, to, head);
        Memory.copy(fromBase, from + tail, null, to + tail, bytes - tail);
        for (long at = head; at < tail; at += STAGE_BYTES) {
            long part = Math.min(STAGE_BYTES, tail - at);
            Memory.copy(fromBase, from + at, null, stage.address(), part);
            store(to + at, stage.address(), part);
        }
    }

    /** The target starts on a line, and the length is a positive number of lines. */
    private static native void store(long to, long from, long bytes);

    private static boolean bindStoreLoop() {
        long loop = Mapping.ofCode(HexFormat.of().parseHex(STORE_LOOP));
        if (loop == 0) {
            return false;
        }
        try {
            NativeMethods.load()
                    .bind(NonTemporalCopy.class.getDeclaredMethod("store", long.class, long.class, long.class), loop);
            return true;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot bind the loop of non-temporal stores", e);
        }
    }
}
