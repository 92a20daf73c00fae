package io.muster.internal.algorithms;

import io.muster.internal.settings.Values;
import io.muster.internal.text.Excerpt;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A whole number that tunes an algorithm, as in {@code bruck:radix=4}. The bounds are inclusive.
 *
 * @param words if there are any, the values are written as these
 */
public record Parameter(String name, int defaultValue, int min, int max, List<String> words) {
    Parameter(String name, int defaultValue, int min, int max) {
        this(name, defaultValue, min, max, List.of());
    }

    static Parameter segment(int defaultBytes) {
        return new Parameter("segment", defaultBytes, 1, 1 << 30);
    }

    static Parameter radix(int defaultValue) {
        return new Parameter("radix", defaultValue, 2, 1 << 20);
    }

    static Parameter window(int defaultValue) {
        return new Parameter("window", defaultValue, 1, 1 << 20);
    }

    /** Its values are the constants' ordinals, and the first is the default. */
    static Parameter oneOf(String name, Enum<?>[] constants) {
        List<String> words = new ArrayList<>();
        for (Enum<?> constant : constants) {
            words.add(constant.toString());
        }
        return new Parameter(name, 0, 0, constants.length - 1, List.copyOf(words));
    }

    /** Takes the values that were given, by their parameters' names. */
    int valueIn(Map<String, Integer> given) {
        return given.getOrDefault(name, defaultValue);
    }

    /** Reads a value. A number may have a unit, as a size does. */
    int parse(String text) {
        for (int index = 0; index < words.size(); index++) {
            if (words.get(index).equalsIgnoreCase(text.replace("-", ""))) {
                return index;
            }
        }
        String expected =
                words.isEmpty() ? "a whole number from " + min + " to " + max : "one of " + String.join(", ", words);
        String complaint = name + " must be " + expected + ", not " + Excerpt.quoted(text) + ".";
        long value;
        try {
            value = Values.bytes(text);
        } catch (IllegalArgumentException cause) {
            throw new IllegalArgumentException(complaint, cause);
        }
        if (value < min || value > max || !words.isEmpty()) {
            throw new IllegalArgumentException(complaint);
        }
        return (int) value;
    }

    /** As in {@code radix=4}. */
    public String spell(int value) {
        return name + "=" + (words.isEmpty() ? Integer.toString(value) : words.get(value));
    }

    @Override
    public String toString() {
        return spell(defaultValue);
    }
}
