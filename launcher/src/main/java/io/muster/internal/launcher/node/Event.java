package io.muster.internal.launcher.node;

import java.io.Serializable;

/** What a node tells the launcher. A rank's lines come before its exit, and {@link Finished} comes last, once. */
public sealed interface Event extends Serializable {
    /** The rank of lines that no rank wrote, and the cause of an exit that no other rank caused. */
    int NO_RANK = -1;

    /** Whole lines. Only the last line of a stream, or a piece of a huge one, lacks its newline. */
    record Lines(int rank, boolean stderr, byte[] bytes) implements Event {}

    /** A rank has ended; {@code cause} is the rank through which it saw the job fail. */
    record Exited(int rank, int status, int cause) implements Event {}

    /** The answer to {@link Node#findRendezvous}. */
    record Rendezvous(String candidates) implements Event {}

    /** Something for the user to know. */
    record Note(String message) implements Event {}

    /** The job cannot go on, though no rank has failed. */
    record Broken(String message, int status) implements Event {}

    /** No process of the node is left. */
    record Finished() implements Event {}

    /** A remote rank 0 can take more input. */
    record InputWanted() implements Event {}
}
