package io.muster.internal.p2p;

import io.muster.internal.os.IoVec;
import org.jspecify.annotations.Nullable;

/** An ordered, reliable channel of frames to and from one rank. No method waits. */
public interface Link {
    /** The longest message worth sending before the receiver has asked for it. */
    int EAGER_BYTES = 64 << 10;

    /** The most payload that one frame of such a message carries. */
    int largestPayload(long messageBytes);

    /** Takes a whole frame, or none of it. The data may be reused on return. */
    boolean trySend(Header header, IoVec data, long from, int length);

    /** Pushes on what was taken; true once all of it will arrive without this rank's help. */
    boolean flush();

    /** Reads the next frame's header, if it has come. The last frame's payload must have been read. */
    boolean nextFrame(Header header);

    /** The bytes of the current frame's payload that have not been read. */
    int remaining();

    /** Reads up to {@code most} bytes of them, as far as they have come, and returns the number read. */
    long read(@Nullable Object base, long address, long most);
}
