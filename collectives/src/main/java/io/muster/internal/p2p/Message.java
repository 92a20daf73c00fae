package io.muster.internal.p2p;

import io.muster.internal.os.IoVec;
import org.jspecify.annotations.Nullable;

/** One send or receive as the {@link MessageEngine} sees it. It can be used again once it is done. */
public class Message {
    /** In place of a receive's peer or tag. */
    public static final int ANY = -1;

    /** The tag of collective traffic, which {@link #ANY} does not match. */
    public static final int COLLECTIVE = -2;

    final IoVec data = new IoVec();

    /** A receive's peer, tag and check become the sender's when it is matched. */
    int peer;

    int tag;
    long context;
    long check;

    /** The size of the message, and how much of it has gone or come. */
    long size;

    long moved;

    /** The number of its offer, in a rendezvous. */
    long offer;

    /** Its place in a {@link MessageTable}. */
    int entry;

    /** Whether a receive has found its message. */
    boolean matched;

    /** The kind of the next frame that a send needs. */
    int nextKind;

    boolean synchronous;
    boolean done = true;

    @Nullable
    Message next;

    /** What to send, or where to receive. The part of a message that does not fit is dropped. */
    public final IoVec data() {
        return data;
    }

    /**
     * Names the peer by its rank in the joined communicator. The check travels with a send, for the receiver to judge.
     */
    public final void address(int toOrFrom, long communicator, int messageTag, long messageCheck) {
        peer = toOrFrom;
        context = communicator;
        tag = messageTag;
        check = messageCheck;
    }

    public final boolean isDone() {
        return done;
    }

    public final int peer() {
        return peer;
    }

    public final int tag() {
        return tag;
    }

    public final long check() {
        return check;
    }

    /** The size that was sent. */
    public final long size() {
        return size;
    }

    final boolean hasWildcard() {
        return peer == ANY || tag == ANY;
    }

    /** Takes on the envelope of the message that this receive matches. */
    final void describe(int source, Header message) {
        address(source, message.context, message.tag, message.check);
        size = message.size;
    }

    final boolean matches(long messageContext, int source, int messageTag) {
        return context == messageContext
                && (peer == source || peer == ANY)
                && (tag == messageTag || (tag == ANY && messageTag != COLLECTIVE));
    }

    final void finish() {
        done = true;
        finished();
    }

    /** Called when the transfer ends, in the middle of the message engine's work: it must start no other. */
    protected void finished() {}
}
