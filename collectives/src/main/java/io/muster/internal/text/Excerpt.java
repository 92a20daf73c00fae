package io.muster.internal.text;

import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A user's input as an error may show it. It can be anything at all, a megabyte long included. */
public final class Excerpt {
    private static final int LONGEST_VALUE = 100;

    /** Leaves room for a list of all of a collective's algorithms. */
    private static final int LONGEST_LINE = 2000;

    private Excerpt() {}

    /** The start of a value, in quotes, and free of control characters. */
    public static String quoted(String value) {
        String start = value.length() > LONGEST_VALUE ? value.substring(0, LONGEST_VALUE) + "..." : value;
        return "'" + start.replaceAll("\\p{Cc}", "?") + "'";
    }

    /** A message from other code, less the middle of each long line: the remedy is often at the end. */
    public static String ofMessage(@Nullable String message) {
        return String.valueOf(message)
                .lines()
                .map(line -> line.length() <= LONGEST_LINE
                        ? line
                        : line.substring(0, 2 * LONGEST_VALUE) + "..."
                                + line.substring(line.length() - 2 * LONGEST_VALUE))
                .collect(Collectors.joining("\n"));
    }
}
