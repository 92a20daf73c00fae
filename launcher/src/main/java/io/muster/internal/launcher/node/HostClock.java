package io.muster.internal.launcher.node;

import java.io.Serializable;

/**
 * How a host's clock relates to the launcher's: a pair of times that were simultaneous, and by what share the
 * launcher's runs faster.
 */
public record HostClock(long hostTime, long launcherTime, double drift) implements Serializable {
    static final HostClock SAME = new HostClock(0, 0, 0);

    public long toLauncher(long time) {
        return launcherTime + (time - hostTime) + Math.round(drift * (time - hostTime));
    }
}
