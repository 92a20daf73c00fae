package io.muster.shuffle;

import io.muster.internal.os.JdkAccess;
import net.openhft.chronicle.core.Jvm;

/** Starts Chronicle Bytes in a JVM that was given no flags for it, and keeps it from printing. */
final class ChronicleSetup {
    /** Read once, when SLF4J starts. Chronicle starts it, and it warns if the program has chosen no provider. */
    private static final String SLF4J_VERBOSITY = "slf4j.internal.verbosity";

    private static volatile boolean done;

    private ChronicleSetup() {}

    static void ensureDone() {
        if (!done) {
            start();
        }
    }

    private static synchronized void start() {
        Module chronicle = Jvm.class.getModule();
        JdkAccess.open(chronicle, "java.lang.reflect");
        JdkAccess.export(chronicle, "sun.nio.ch");
        JdkAccess.export(chronicle, "jdk.internal.ref");
        JdkAccess.skipUnsafeWarning();
        boolean setsVerbosity = System.getProperties().putIfAbsent(SLF4J_VERBOSITY, "ERROR") == null;
        try {
            new RecordBytes().invalidate();
        } finally {
            if (setsVerbosity) {
                System.clearProperty(SLF4J_VERBOSITY);
            }
        }
        done = true;
    }
}
