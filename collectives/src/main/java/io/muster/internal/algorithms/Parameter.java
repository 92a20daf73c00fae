package io.muster.internal.algorithms;

import io.muster.internal.settings.Values;
import io.muster.internal.text.Excerpt;

/** A whole number that tunes an algorithm, as in {@code bruck:radix=4}. The bounds are inclusive. */
public record Parameter(String name, int defaultValue, int min, int max) {
    static Parameter segment(int defaultBytes) {
        return new Parameter("segment", defaultBytes, 1, 1 << 30);
    }

    static Parameter radix(int defaultValue) {
        return new Parameter("radix", defaultValue, 2, 1 << 20);
    }

    static Parameter window(int defaultValue) {
        return new Parameter("window", defaultValue, 1, 1 << 20);
    }

    /** Reads a value, which may have a unit as a size does. */
    int parse(String text) {
        String complaint =
                name + " must be a whole number from " + min + " to " + max + ", not " + Excerpt.quoted(text) + ".";
        long value;
        try {
            value = Values.bytes(text);
        } catch (IllegalArgumentException cause) {
            throw new IllegalArgumentException(complaint, cause);
        }
        if (value < min || value > max) {
            throw new IllegalArgumentException(complaint);
        }
        return (int) value;
    }

    @Override
    public String toString() {
        return name + "=" + defaultValue;
    }
}
