package io.muster.shuffle;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/** A {@link ShuffleMetrics.Peer} for the flight recorder. */
@Name("io.muster.Shuffle")
@Label("Shuffle")
@Category("Muster")
@Description("A shuffle's traffic with one peer so far; after every 256 MiB, and on close")
@StackTrace(false)
final class ShuffleEvent extends Event {
    String name;
    int rank;
    int peer;
    long recordsSent;
    long recordsReceived;

    @DataAmount
    long bytesSent;

    @DataAmount
    long bytesReceived;

    @Timespan
    long heldBack;

    @DataAmount
    long bytesUnread;

    @DataAmount
    long bytesKept;

    ShuffleEvent(String name, int rank, ShuffleMetrics.Peer traffic) {
        this.name = name;
        this.rank = rank;
        peer = traffic.rank();
        recordsSent = traffic.recordsSent();
        recordsReceived = traffic.recordsReceived();
        bytesSent = traffic.bytesSent();
        bytesReceived = traffic.bytesReceived();
        heldBack = traffic.heldBack().toNanos();
        bytesUnread = traffic.bytesUnread();
        bytesKept = traffic.bytesKept();
    }
}
