package io.muster.internal.health;

/** Why a group can no longer work. The first cause is shared, so that every rank tells the same story. */
public final class Failure extends RuntimeException {
    public static final int NO_RANK = -1;

    private static final long serialVersionUID = 1L;

    /** What went wrong. */
    public enum Kind {
        /** The rank died, or cannot be reached. */
        PEER_FAILED,
        /** The rank gave up: it aborted, was interrupted or cancelled, or threw in the middle of a call. */
        ABORTED,
        /** Ranks made different calls. A rank is named if it closed while others still called. */
        MISMATCH,
        TIMEOUT,
        /** The group could not be formed. */
        REFUSED,
        /** This rank has closed the communicator. It is not shared. */
        CLOSED
    }

    private final Kind kind;
    private final int rank;

    /** The rank is one of the joined communicator, or {@link #NO_RANK}. */
    public Failure(Kind kind, int rank, String message) {
        super(message);
        this.kind = kind;
        this.rank = rank;
    }

    /** Reads what {@link #encode} wrote. */
    public static Failure decode(String text) {
        String[] fields = text.split(" ", 3);
        return new Failure(Kind.valueOf(fields[0]), Integer.parseInt(fields[1]), fields[2]);
    }

    public String encode() {
        return kind + " " + rank + " " + getMessage();
    }

    public Kind kind() {
        return kind;
    }

    public int rank() {
        return rank;
    }
}
