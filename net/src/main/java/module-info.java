/** The TCP transport. It is internal to Muster. */
module io.muster.internal.net {
    requires transitive io.muster.internal.os;
    requires jdk.net;
    requires static org.jspecify;

    exports io.muster.internal.net;
}
