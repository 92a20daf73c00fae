package io.muster;

import io.muster.internal.engine.AnyOf;
import io.muster.internal.engine.MessageOperation;
import io.muster.internal.engine.Session;
import io.muster.internal.engine.Team;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call that runs while the program does something else. It is active from its start until a test or await reports its
 * end; in that time its inputs must not be written, nor its outputs used. Data moves whenever this rank is inside any
 * call, test or await of the same join. A request needs no closing, and can be started again.
 */
public final class Request {
    /** What {@link #awaitAny} and {@link #testAny} return when there is no request to report. */
    public static final int NONE = -1;

    final Work work;

    /** Belongs to {@link InFlight}. */
    int place = InFlight.ABSENT;

    private final Team team;
    private final InFlight inFlight;
    private boolean active;
    private @Nullable Status status;

    Request(InFlight inFlight, Work work) {
        this.team = work.first().team();
        this.inFlight = inFlight;
        this.work = work;
    }

    /**
     * Starts the call, on what its operands and counts hold now, and returns this request.
     *
     * @throws IllegalStateException if the request is active
     */
    public Request start() {
        if (active) {
            throw new IllegalStateException("the request is still active. Await it before starting it again.");
        }
        work.check().run();
        inFlight.add(this);
        try {
            work.start().run();
        } catch (RuntimeException e) {
            inFlight.remove(this);
            throw Exceptions.translate(e, team);
        }
        active = true;
        status = null;
        return this;
    }

    /** Whether the request has been started and its end not yet been reported. */
    public boolean isActive() {
        return active;
    }

    /** Moves data without waiting; true if the call has ended, or the request is not active. */
    public boolean test() {
        if (active && advance()) {
            end();
        }
        return !active;
    }

    /** Waits for the call to end, if the request is active, and returns this request. */
    public Request await() {
        if (active) {
            try {
                do {
                    team.session().await(work.pending());
                } while (!work.isDone());
            } catch (RuntimeException e) {
                throw failed(e);
            }
            end();
        }
        return this;
    }

    /**
     * Describes the message of a receive or sendrecv that has ended.
     *
     * @throws IllegalStateException if this request has received none
     */
    public Status status() {
        if (status == null) {
            throw new IllegalStateException("only a receive has a status, once a test or await has seen it end.");
        }
        return status;
    }

    /** Withdraws a receive that no message has matched yet, which ends it. For any other request, returns false. */
    public boolean cancel() {
        try {
            if (!active
                    || work.first() != work.second()
                    || !(work.first() instanceof MessageOperation message)
                    || !message.cancel()) {
                return false;
            }
        } catch (RuntimeException e) {
            throw Exceptions.translate(e, team);
        }
        deactivate();
        return true;
    }

    /** Waits for all the requests to end. */
    public static void awaitAll(Request... requests) {
        for (Request request : requests) {
            request.await();
        }
    }

    /** Moves data without waiting; true if all the requests have ended. Until then, all stay active. */
    public static boolean testAll(Request... requests) {
        for (Request request : requests) {
            if (request.active && !request.advance()) {
                return false;
            }
        }
        awaitAll(requests);
        return true;
    }

    /** Waits for an active request and returns its index, or {@link #NONE} if there is none. All are of one join. */
    public static int awaitAny(Request... requests) {
        int ended = testAny(requests);
        while (ended == NONE) {
            List<Request> active =
                    Arrays.stream(requests).filter(Request::isActive).toList();
            if (active.isEmpty()) {
                return NONE;
            }
            Session session = active.get(0).team.session();
            if (active.stream().anyMatch(request -> request.team.session() != session)) {
                throw new IllegalArgumentException("the requests belong to different joins. Poll them with testAny.");
            }
            AnyOf any = new AnyOf(
                    active.stream().map(request -> request.work.pending()).toList());
            try {
                session.await(any);
            } catch (RuntimeException e) {
                throw active.get(Math.max(0, any.firstDone())).failed(e);
            }
            ended = testAny(requests);
        }
        return ended;
    }

    /** Moves data without waiting, and returns the index of an active request that has ended, or {@link #NONE}. */
    public static int testAny(Request... requests) {
        for (int index = 0; index < requests.length; index++) {
            if (requests[index].active && requests[index].test()) {
                return index;
            }
        }
        // Testing the later ones may have ended an earlier one.
        for (int index = 0; index < requests.length; index++) {
            if (requests[index].active && requests[index].work.isDone()) {
                requests[index].await();
                return index;
            }
        }
        return NONE;
    }

    private boolean advance() {
        try {
            return team.session().test(work.pending()) && work.isDone();
        } catch (RuntimeException e) {
            throw failed(e);
        }
    }

    /** A call can end by being refused, after which the communicator goes on. */
    private RuntimeException failed(RuntimeException thrown) {
        if (thrown instanceof IllegalArgumentException && work.isDone()) {
            deactivate();
        }
        return Exceptions.translate(thrown, team);
    }

    private void end() {
        deactivate();
        status = work.end().get();
    }

    private void deactivate() {
        active = false;
        inFlight.remove(this);
    }
}
