package io.muster.internal.net;

/** How a listener answers a client. The ordinal goes over the wire. */
enum HandshakeStatus {
    ACCEPTED("accepted"),
    OTHER_VERSION("speaks another wire version; run the same release of Muster everywhere"),
    OTHER_JOB("belongs to another job"),
    OTHER_RANK("is another rank of this job"),
    WRONG_SECRET("has a different secret"),
    SIMULTANEOUS_OPEN("is calling this rank at the same time"),
    PEER_LOST("has given this rank up for lost");

    /** Completes a sentence about the other side. */
    final String meaning;

    HandshakeStatus(String meaning) {
        this.meaning = meaning;
    }

    static HandshakeStatus decode(byte code) {
        HandshakeStatus[] all = values();
        return code >= 0 && code < all.length ? all[code] : OTHER_VERSION;
    }
}
