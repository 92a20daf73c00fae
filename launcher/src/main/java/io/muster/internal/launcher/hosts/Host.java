package io.muster.internal.launcher.hosts;

/**
 * A machine, and the number of ranks that it takes in one round of placement.
 *
 * @param destination a name or an address, with {@code user@} before it if the user wrote one
 */
public record Host(String destination, int slots) {
    /** The most ranks that one host runs. */
    public static final int MAX_RANKS = 4096;

    /** The destination without a user. */
    public String name() {
        return destination.substring(destination.indexOf('@') + 1);
    }
}
