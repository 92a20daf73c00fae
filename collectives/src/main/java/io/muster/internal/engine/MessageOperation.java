package io.muster.internal.engine;

import io.muster.internal.os.IoVec;
import io.muster.internal.p2p.Message;
import io.muster.internal.reduce.Element;
import java.util.BitSet;

/** One tagged send, receive or probe. Fill its {@link #data}, then start it; once done, it can be used again. */
public final class MessageOperation extends Operation {
    /** In place of a source or tag. */
    public static final int ANY = Message.ANY;

    private static final Element[] ELEMENTS = Element.values();

    private final Team team;
    private final Session session;
    private final Message parcel = new Message() {
        @Override
        protected void finished() {
            session.requestEnded();
        }
    };
    private boolean sends;
    private boolean probing;

    public MessageOperation(Team team) {
        this.team = team;
        session = team.session();
    }

    /** What to send, or the room to receive into. What does not fit is dropped; {@link #bytes} tells. */
    public IoVec data() {
        return parcel.data();
    }

    /** Starts a send. A synchronous one ends only once its receive has started. */
    public void send(int target, int tag, Element element, boolean synchronous) {
        enter(true, target, tag, element.ordinal());
        try {
            count();
            session.postOffice().send(parcel, synchronous);
        } catch (RuntimeException | Error e) {
            throw session.failWith(e);
        }
        session.leave();
    }

    /** Starts a receive. */
    public void receive(int source, int tag) {
        enter(false, source, tag, 0);
        try {
            count();
            session.postOffice().receive(parcel);
        } catch (RuntimeException | Error e) {
            throw session.failWith(e);
        }
        session.leave();
    }

    /** Looks, or waits, for a message that such a receive would match. If there is one, this now describes it. */
    public boolean probe(int source, int tag, boolean waits) {
        enter(false, source, tag, 0);
        session.leave();
        probing = true;
        try {
            if (waits) {
                session.await(this);
                return true;
            }
            return session.test(this);
        } finally {
            probing = false;
        }
    }

    /** Withdraws a receive that no message has matched, which is then done; false if one has. */
    public boolean cancel() {
        session.enter();
        boolean withdrawn = !sends && !isDone() && session.postOffice().cancel(parcel);
        session.leave();
        return withdrawn;
    }

    /** The sender of the message that was received or probed, as a rank of this communicator. */
    public int source() {
        return team.rankOf(parcel.peer());
    }

    public int tag() {
        return parcel.tag();
    }

    /** The size that was sent. */
    public long bytes() {
        return parcel.size();
    }

    /** The type that was sent. */
    public Element element() {
        return ELEMENTS[(int) parcel.check()];
    }

    @Override
    public boolean isDone() {
        return parcel.isDone() && !probing;
    }

    @Override
    public Team team() {
        return team;
    }

    @Override
    boolean poll() {
        if (probing && session.postOffice().probe(parcel)) {
            probing = false;
        }
        return isDone();
    }

    @Override
    void addAwaited(BitSet ranks) {
        if (parcel.peer() != ANY) {
            ranks.set(parcel.peer());
            return;
        }
        for (int rank = 0; rank < team.size(); rank++) {
            ranks.set(team.worldRankOf(rank));
        }
    }

    @Override
    boolean awaitsAnyone() {
        return probing || parcel.peer() == ANY;
    }

    @Override
    String describe() {
        String peer = parcel.peer() == ANY ? "any" : Integer.toString(source());
        return (probing ? "probe(from=" : sends ? "send(to=" : "receive(from=") + peer + ", tag="
                + (tag() == ANY ? "any" : Integer.toString(tag())) + ") on " + team.name();
    }

    private void count() {
        session.requestStarted();
        session.record().addBytesMoved(parcel.data().bytes());
    }

    private void enter(boolean sending, int peer, int tag, long check) {
        session.checkRoomForRequest();
        team.enter();
        sends = sending;
        parcel.address(peer == ANY ? ANY : team.worldRankOf(peer), team.context(), tag, check);
    }
}
