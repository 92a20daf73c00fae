package io.muster.internal.settings;

import io.muster.internal.text.Excerpt;
import java.util.Locale;
import java.util.function.Function;

/**
 * One setting.
 *
 * @param fallback the default as a user would write it; empty for none
 * @param agreed whether all ranks must have the same value
 * @param parser throws {@link IllegalArgumentException} with what it expected
 */
public record Setting<T>(String name, String fallback, boolean agreed, Function<String, T> parser, String meaning) {
    public String property() {
        return "muster." + name;
    }

    public String variable() {
        return "MUSTER_" + name.toUpperCase(Locale.ROOT).replace('-', '_').replace('.', '_');
    }

    T parse(String text) {
        try {
            return parser.apply(text.strip());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "the setting " + name + " cannot be " + Excerpt.quoted(text) + ": " + e.getMessage() + ".", e);
        }
    }
}
