package io.muster.internal.progress;

import io.muster.internal.health.RankGroup;
import io.muster.internal.p2p.Message;
import io.muster.internal.p2p.MessageEngine;
import io.muster.internal.reduce.Element;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A tagged send, a receive, both at once, or a probe. Once done, it can be used again. */
public final class MessageOperation extends Operation {
    /** In place of a source or tag. */
    public static final int ANY = Message.ANY;

    private static final Element[] ELEMENTS = Element.values();

    private final ProgressEngine engine;
    private final MessageEngine messages;

    private final RankGroup group;
    private final Message outgoing = new Half();
    private final Message incoming = new Half();
    private boolean stalled;
    private boolean probing;
    private boolean cancelled;

    public MessageOperation(ProgressEngine engine, RankGroup group) {
        super(engine.holding());
        this.engine = engine;
        this.group = group;
        messages = engine.messages();
    }

    /** Starts a send. A synchronous one ends only once its receive has started. */
    public void send(
            @Nullable Object base,
            long address,
            long bytes,
            Element element,
            int target,
            int tag,
            boolean synchronous) {
        address(outgoing, base, address, bytes, target, tag, element.ordinal());
        messages.send(outgoing, synchronous);
    }

    /** Starts a receive. What does not fit is dropped; {@link #bytes} tells. */
    public void receive(@Nullable Object base, long address, long bytes, Element element, int source, int tag) {
        address(incoming, base, address, bytes, source, tag, element.ordinal());
        cancelled = false;
        messages.receive(incoming);
    }

    /** Follows a start that has not ended at once. */
    public void stall() {
        stalled = true;
        engine.operationStalled();
    }

    /** Looks, or waits, for a message that such a receive would match. If there is one, this now describes it. */
    public boolean probe(int source, int tag, boolean waits) {
        address(incoming, null, 0, 0, source, tag, 0);
        probing = true;
        if (waits) {
            engine.await(this);
        }
        boolean found = waits || engine.test(this);
        probing = false;
        return found;
    }

    /** Withdraws a receive that no message has matched, which is then done; false if one has. */
    public boolean cancel() {
        cancelled |= messages.cancel(incoming);
        return cancelled;
    }

    public boolean isCancelled() {
        return cancelled;
    }

    @Override
    protected boolean isProbe() {
        return probing;
    }

    /** The sender of the message that was received or probed, as a rank of this communicator. */
    public int source() {
        return group.rankOf(incoming.peer());
    }

    public int tag() {
        return incoming.tag();
    }

    /** The size that was sent. */
    public long bytes() {
        return incoming.size();
    }

    /** The type that was sent. */
    public Element element() {
        return ELEMENTS[(int) incoming.check()];
    }

    @Override
    public boolean isDone() {
        return outgoing.isDone() && incoming.isDone() && !probing;
    }

    @Override
    public RankGroup group() {
        return group;
    }

    @Override
    public long stalledCall() {
        return 0;
    }

    @Override
    public void addAwaited(BitSet ranks) {
        if (awaited().peer() != ANY) {
            ranks.set(awaited().peer());
            return;
        }
        for (int rank = 0; rank < group.size(); rank++) {
            ranks.set(group.worldRankOf(rank));
        }
    }

    @Override
    public boolean awaitsAnyone() {
        return awaited().peer() == ANY;
    }

    @Override
    protected String waitName() {
        return "probe";
    }

    @Override
    public String describe() {
        Message message = awaited();
        return (probing ? "probe(from=" : outgoing.isDone() ? "receive(from=" : "send(to=")
                + (message.peer() == ANY ? "any" : Integer.toString(group.rankOf(message.peer()))) + ", tag="
                + (message.tag() == ANY ? "any" : Integer.toString(message.tag())) + ") on " + group.name();
    }

    @Override
    boolean poll() {
        if (probing && messages.probe(incoming)) {
            probing = false;
        }
        return isDone();
    }

    private Message awaited() {
        return outgoing.isDone() ? incoming : outgoing;
    }

    private void address(
            Message message, @Nullable Object base, long address, long bytes, int peer, int tag, long check) {
        message.data().set(base, address, bytes);
        message.address(peer == ANY ? ANY : group.worldRankOf(peer), group.context(), tag, check);
    }

    private final class Half extends Message {
        @Override
        protected void finished() {
            if (data().bytes() >= Executor.FORGET_FROM_BYTES) {
                data().forget();
            }
            if (stalled && MessageOperation.this.isDone()) {
                stalled = false;
                engine.operationEnded();
                dropOperands();
            }
        }
    }
}
