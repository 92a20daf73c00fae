package io.muster.internal.select;

import io.muster.internal.text.Excerpt;
import java.util.Arrays;
import java.util.stream.Collectors;

/** Looks up the words that users write. */
public final class Keywords {
    private Keywords() {}

    /**
     * The constant with a name, in any letter case and with hyphens for underscores.
     *
     * @throws IllegalArgumentException with the valid words
     */
    public static <E> E find(E[] constants, String word, String kind) {
        String name = word.strip().replace('-', '_');
        for (E constant : constants) {
            if (constant.toString().equalsIgnoreCase(name)) {
                return constant;
            }
        }
        String valid = Arrays.stream(constants).map(Object::toString).collect(Collectors.joining(", "));
        throw new IllegalArgumentException(
                "there is no " + kind + " " + Excerpt.quoted(word) + ". Use one of " + valid);
    }
}
