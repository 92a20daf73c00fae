package io.muster.internal.net;

/** What a connection is for. A pair of ranks has at most one of each. */
enum ConnectionType {
    /** Between rank 0 and a member, while the group forms. */
    RENDEZVOUS,
    /**
     * Silent until the goodbye. The kernel sends keepalive probes only while no data awaits acknowledgement, so any
     * message sent into a cut link would put off its detection for many minutes.
     */
    WATCH,
    /** Status queries and failure notices. */
    CONTROL,
    /** Frames. */
    DATA
}
