package io.muster.internal.comm;

import io.muster.internal.call.Dispatcher;
import io.muster.internal.health.RankGroup;
import io.muster.internal.progress.Gate;

/** One communicator of a join. */
public final class CommState {
    private final Session session;
    private final RankGroup group;
    private final Dispatcher dispatcher;

    /** Views keep a closed communicator in being, since closing each is one more call on it. */
    private int openViews;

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

    public void countViews(int change) {
        openViews += change;
    }

    /** Closes without waiting; calls in flight still run. Closing the joined communicator ends the whole join. */
    public void close() {
        Gate gate = session.engine().gate();
        if (!group.isDerived()) {
            session.close();
        } else if (group.close(!gate.isCallerOutside())) {
            gate.defer(() ->
                    session.health().isClosed() || (openViews == 0 && dispatcher.release() && session.remove(this)));
        }
    }
}
