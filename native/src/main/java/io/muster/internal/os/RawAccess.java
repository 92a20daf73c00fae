package io.muster.internal.os;

/** Gets what this package needs of the JVM. */
public final class RawAccess {
    private RawAccess() {}

    /** Makes raw memory and the C library usable, or fails with the remedy. Call it before anything else here. */
    public static void require() {
        JdkAccess.exportUnsafe(AgronaCheck.moduleOfUnsafeApi());
        NativeMethods.load();
    }
}
