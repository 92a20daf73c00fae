package io.muster.internal.net;

/**
 * What is known of a peer. Every kind but the first is final.
 *
 * @param reason completes a sentence that begins with the peer's name
 */
public record PeerState(Kind kind, String reason) {
    static final PeerState LIVE = new PeerState(Kind.LIVE, "is alive");
    static final PeerState CLOSED = new PeerState(Kind.CLOSED, "has closed");

    public enum Kind {
        /** No failure is known. A stopped process is live, and so is a peer that nobody watches. */
        LIVE,
        /** It said goodbye. */
        CLOSED,
        /** Its connection ended without a goodbye. */
        DEAD,
        /** It could not be connected to, perhaps because it had left before, or the network to it failed. */
        UNREACHABLE
    }

    public boolean isLive() {
        return kind == Kind.LIVE;
    }
}
