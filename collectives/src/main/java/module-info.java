/**
 * MPI-style collectives for JVM processes. Packages under {@code internal} are exported for Muster's own jars alone.
 */
@SuppressWarnings("requires-automatic")
module io.muster {
    requires com.fasterxml.jackson.core;
    requires io.muster.internal.net;
    requires io.muster.internal.shm;
    requires org.agrona;
    requires org.apache.commons.io;
    requires static jdk.jfr;
    requires static org.jspecify;

    exports io.muster;
    exports io.muster.spi;
    exports io.muster.internal.algorithms;
    exports io.muster.internal.bootstrap;
    exports io.muster.internal.call;
    exports io.muster.internal.comm;
    exports io.muster.internal.grid;
    exports io.muster.internal.health;
    exports io.muster.internal.layer;
    exports io.muster.internal.p2p;
    exports io.muster.internal.plan;
    exports io.muster.internal.profile;
    exports io.muster.internal.progress;
    exports io.muster.internal.reduce;
    exports io.muster.internal.report;
    exports io.muster.internal.select;
    exports io.muster.internal.serial;
    exports io.muster.internal.settings;
    exports io.muster.internal.text;

    uses io.muster.spi.Algorithm;
}
