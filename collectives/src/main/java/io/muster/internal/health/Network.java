package io.muster.internal.health;

import io.muster.internal.p2p.Links;
import io.muster.internal.shm.status.Presence;
import java.util.Optional;

/**
 * The ranks that are reached by TCP. Unless a method says otherwise, it needs the gate and does not wait.
 */
public interface Network extends Links, AutoCloseable {
    /** Where a rank of another machine stands. The first question starts the watch, so it allocates nothing later. */
    Presence presence(int rank);

    /** Why a dead rank is thought so, as the end of the sentence "rank 3 ...". */
    String causeOfDeath(int rank);

    /** Whether all that a gone rank sent has been read from its link, or never can be. */
    boolean isDrained(int rank);

    /** The {@link StatusFile#snapshot} of a rank on another machine, unless it does not come in a short time. */
    Optional<byte[]> snapshot(int rank);

    /** A value for the setting rendezvous at which the other ranks could meet this one again: a port that is free. */
    String newRendezvous();

    /** Tells all ranks the first cause, which they pass to {@link StatusFile#fail}. Any thread may call it. */
    void announce(String cause);

    /** Sleeps until a link has something new or can take more, the group fails, or the time is up. */
    void sleep(long nanos);

    /** Ends that sleep, or else the next. Any thread may call it. */
    void wakeUp();

    /** Any thread may call it. What was sent is still delivered. */
    @Override
    void close();
}
