package io.muster.internal.launcher.node;

/** One host's share of a job. One thread calls it; it answers with {@link Event}s, from any thread. */
public interface Node {
    /** Asks where the other hosts can reach this one, which the user calls {@code name}. */
    void findRendezvous(String name);

    /** Starts the ranks. Called once at most, and not after {@link #stop}. */
    void start(NodeJob job);

    /** Sends SIGUSR1 to the ranks that handle it. */
    void signal();

    /** Asks the ranks to end, and kills those that do not. Returns at once, and may be called again. */
    void stop();
}
