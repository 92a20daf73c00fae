package io.muster.internal.launcher.node;

import java.io.Serializable;

/** What a node tells the launcher. A rank's lines come before its exit, and {@link Finished} comes last, once. */
public sealed interface Event extends Serializable {
    /** The rank of lines that no rank wrote, and the cause of an exit that no other rank caused. */
    int NO_RANK = -1;

    /** Whole lines. Only the last line of a stream, or a piece of a huge or redrawn one, lacks its newline. */
    record Lines(int rank, boolean stderr, byte[] bytes) implements Event {}

    /**
     * A rank has ended.
     *
     * @param cause the rank through which it saw the job fail
     * @param survived the ranks that it went on without
     * @param started false if it never came to the program, whose command line is then to blame
     * @param advice empty, or sentences about why it may have ended
     */
    record Exited(int rank, int status, int cause, int[] survived, boolean started, String advice) implements Event {
        public Exited(int rank, int status, int cause) {
            this(rank, status, cause, new int[0], true, "");
        }
    }

    /** One rank's calls in one join, and how its host's clock relates to the launcher's. */
    record Recorded(byte[] recording, HostClock clock) implements Event {}

    /** The launcher has taken a recording into its report. */
    record Reported() implements Event {}

    /** What another host's clock read, when it was asked at the launcher's time {@code askedAt}. */
    record ClockRead(long askedAt, long nanos) implements Event {}

    /** The launcher has got SIGUSR1. */
    record Signalled() implements Event {}

    /** A host whose ranks may have been running is out of reach. */
    record HostLost(Broken reason) implements Event {}

    /** The answer to {@link Node#findRendezvous}. */
    record Rendezvous(String candidates) implements Event {}

    /** Something for the user to know. */
    record Note(String message) implements Event {}

    /** The job cannot go on, though no rank has failed. */
    record Broken(String message, int status) implements Event {}

    /** No process of the node is left. */
    record Finished() implements Event {}

    /** The remote rank that reads the input can take more. */
    record InputWanted() implements Event {}
}
