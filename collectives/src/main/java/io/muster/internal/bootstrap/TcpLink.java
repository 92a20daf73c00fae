package io.muster.internal.bootstrap;

import io.muster.internal.net.DataConnection;
import io.muster.internal.net.FrameFormat;
import io.muster.internal.os.IoVec;
import io.muster.internal.os.Memory;
import io.muster.internal.p2p.Header;
import io.muster.internal.p2p.Link;
import io.muster.internal.shm.status.StatusFile;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** A link over TCP. */
final class TcpLink implements Link {
    /** An eager message is whole when it is seen. A frame is large enough that its system call costs little. */
    static final FrameFormat FORMAT = new FrameFormat(EAGER_BYTES, 256 << 10);

    private static final long WORDS_START = Memory.arrayStart(long[].class);

    private final DataConnection connection;
    private final StatusFile status;
    private final long[] words = new long[FrameFormat.HEADER_WORDS];

    TcpLink(DataConnection connection, StatusFile status) {
        this.status = status;
        this.connection = connection;
    }

    @Override
    public int largestPayload(long messageBytes) {
        return FORMAT.maxBytes();
    }

    /**
     * Refuses once the group has failed. The data may stem from memory that a failed rank has taken back, and another
     * machine could end its call with it before it hears of the failure.
     */
    @Override
    public boolean trySend(Header header, IoVec data, long from, int length) {
        // Orders the reads of that memory before the acquire in hasFailed, which pairs with the store in fail.
        VarHandle.acquireFence();
        if (status.hasFailed()) return false;
        header.write(words, WORDS_START);
        return connection.trySend(words, data, from, length);
    }

    @Override
    public boolean flush() {
        return connection.flush();
    }

    @Override
    public boolean nextFrame(Header header) {
        boolean came = connection.nextFrame(words);
        if (came) header.read(words, WORDS_START);
        return came;
    }

    @Override
    public int remaining() {
        return connection.remaining();
    }

    @Override
    public long read(@Nullable Object base, long address, long most) {
        return connection.read(base, address, most);
    }
}
