package io.muster.internal.lab.model;

/** Phrases for reports. */
public final class Plurals {
    private Plurals() {}

    /** A number and its noun, as in {@code 1 byte} and {@code 8 bytes}. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
