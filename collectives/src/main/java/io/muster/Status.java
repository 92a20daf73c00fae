package io.muster;

import io.muster.internal.grid.Cartesian;
import io.muster.internal.p2p.Message;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Describes a message that was received or probed. */
public final class Status {
    static final Status OF_NO_RANK = new Status(Cartesian.NO_RANK, Message.ANY, 0);

    private final int source;
    private final int tag;
    private final long bytes;

    Status(int source, int tag, long bytes) {
        this.source = source;
        this.tag = tag;
        this.bytes = bytes;
    }

    /** The rank that sent the message. */
    public int source() {
        return source;
    }

    /** The tag that it was sent with. */
    public int tag() {
        return tag;
    }

    /** Its size. */
    public long bytes() {
        return bytes;
    }

    /** Its size in elements of a type. */
    public long count(Type type) {
        return type.countOf(bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Status that && source == that.source && tag == that.tag && bytes == that.bytes;
    }

    @Override
    public int hashCode() {
        return Objects.hash(source, tag, bytes);
    }

    @Override
    public String toString() {
        return bytes + " bytes from rank " + source + " with tag " + tag;
    }
}
