package io.muster.internal.launcher.hosts;

/**
 * A machine, and the number of ranks that it takes in one round of placement.
 *
 * @param destination a name or an address, with {@code user@} before it if the user wrote one
 * @param mostRanks what it may be given in all rounds
 */
public record Host(String destination, int slots, int mostRanks) {
    /** The most ranks that one host runs. */
    public static final int MAX_RANKS = 4096;

    static final int UNLIMITED = Integer.MAX_VALUE;

    public Host(String destination, int slots) {
        this(destination, slots, UNLIMITED);
    }

    /** For a host that is named again. */
    Host plus(Host again) {
        return new Host(
                destination, slots + again.slots, (int) Math.min(UNLIMITED, (long) mostRanks + again.mostRanks));
    }

    /** The destination without a user. */
    public String name() {
        return destination.substring(destination.indexOf('@') + 1);
    }
}
