package io.muster.internal.comm;

import io.muster.internal.call.Dispatcher;
import io.muster.internal.health.RankGroup;
import io.muster.internal.progress.Pollable;
import io.muster.internal.progress.ProgressEngine;
import java.util.BitSet;

/** One communicator of a join, guarded by its gate. Once closed, it is polled until it can give back what it holds. */
public final class CommState implements Pollable {
    private final Session session;
    private final RankGroup group;
    private final Dispatcher dispatcher;

    /** Views keep a closed communicator in being, since closing each is one more call on it. */
    private int openViews;

    /** Whether a thread is in a blocking collective, which may have left the gate to wait. */
    private boolean blocking;

    private boolean closing;
    private boolean released;

    CommState(Session session, RankGroup group) {
        this.session = session;
        this.group = group;
        dispatcher = new Dispatcher(group, session.context());
    }

    public Session session() {
        return session;
    }

    public RankGroup group() {
        return group;
    }

    public Dispatcher dispatcher() {
        return dispatcher;
    }

    public boolean isBlocking() {
        return blocking;
    }

    public void setBlocking(boolean isBlocking) {
        blocking = isBlocking;
        if (!isBlocking && closing) {
            advance();
        }
    }

    public void countViews(int change) {
        openViews += change;
    }

    /** Closes without waiting; requests in flight still run. Closing the joined communicator ends the whole join. */
    public void close() {
        ProgressEngine engine = session.engine();
        if (!group.isDerived()) {
            session.close();
        } else if (group.close()) {
            engine.gate().defer(() -> {
                closing = true;
                engine.abandonWaitsOn(group);
                if (!advance()) {
                    engine.schedule(this);
                }
            });
        }
    }

    @Override
    public boolean advance() {
        released = released
                || !session.health().works()
                || (openViews == 0 && !blocking && dispatcher.release() && session.remove(this));
        return released;
    }

    @Override
    public void addAwaited(BitSet ranks) {
        // Its queue does, for as long as that has calls.
    }
}
