package io.muster.internal.algorithms;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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

    /** Reads a value, which may end in K, M or G for powers of 1,024. */
    int parse(String text) {
        Matcher number = Pattern.compile("(\\d{1,10}) *(?:([kmg])(?:i?b)?)?").matcher(text.toLowerCase(Locale.ROOT));
        if (number.matches()) {
            int shift = number.group(2) == null ? 0 : 10 * ("kmg".indexOf(number.group(2)) + 1);
            long digits = Long.parseLong(number.group(1));
            if (digits <= max >> shift && digits << shift >= min) {
                return (int) (digits << shift);
            }
        }
        throw new IllegalArgumentException(
                name + " must be a whole number from " + min + " to " + max + ", not '" + text + "'.");
    }

    @Override
    public String toString() {
        return name + "=" + defaultValue;
    }
}
