package io.muster.internal.os;

import java.security.CodeSource;
import java.util.Objects;
import org.agrona.BitUtil;
import org.agrona.UnsafeApi;

/** Explains an Agrona that a host program has brought along, and that lacks what Muster calls. */
final class AgronaCheck {
    private static final String OLDEST = "2.0.0";

    private AgronaCheck() {}

    /** It tries the newest parts that Muster uses, since a repackaged Agrona bears another project's version. */
    static Module moduleOfUnsafeApi() {
        try {
            BitUtil.align(BitUtil.findNextPositivePowerOfTwo(1L), 1L);
            return UnsafeApi.class.getModule();
        } catch (LinkageError missing) {
            CodeSource source = BitUtil.class.getProtectionDomain().getCodeSource();
            throw new OsException("Muster needs Agrona " + OLDEST + " or later, but the class path has version "
                    + Objects.toString(BitUtil.class.getPackage().getImplementationVersion(), "unknown")
                    + (source == null ? "" : ", in " + source.getLocation())
                    + ". Upgrade it, or put Muster's own Agrona ahead of it.");
        }
    }
}
