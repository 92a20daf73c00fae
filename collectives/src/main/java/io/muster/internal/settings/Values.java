package io.muster.internal.settings;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parsers for the values that users write. Each throws {@link IllegalArgumentException} with what it expected. */
public final class Values {
    private static final Pattern QUANTITY = Pattern.compile("(\\d+(?:\\.\\d+)?)\\s*([a-z]*)");
    private static final Map<String, Long> NANOS = Map.of(
            "us", 1_000L,
            "ms", 1_000_000L,
            "s", 1_000_000_000L,
            "m", 60_000_000_000L,
            "min", 60_000_000_000L,
            "h", 3_600_000_000_000L);
    private static final String BINARY_PREFIXES = "kmgt";

    private Values() {}

    /** Parses {@code 4096}, {@code 4K}, {@code 4KiB} or {@code 1.5 MB}; every unit is a power of 1024. */
    public static long bytes(String text) {
        return quantity(text, "a size such as 4096, 64K or 2G", unit -> {
            if (unit.matches("b?")) {
                return 1L;
            }
            return unit.matches("[kmgt](i?b)?") ? 1L << (10 * (BINARY_PREFIXES.indexOf(unit.charAt(0)) + 1)) : 0L;
        });
    }

    public static Duration duration(String text) {
        long nanos =
                quantity(text, "a time with its unit, such as 500ms, 30s or 5m", unit -> NANOS.getOrDefault(unit, 0L));
        if (nanos == 0) {
            throw new IllegalArgumentException("expected a time above zero");
        }
        return Duration.ofNanos(nanos);
    }

    public static int integer(String text, int least) {
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least) {
            throw new IllegalArgumentException("expected a whole number from " + least);
        }
        return Integer.parseInt(text);
    }

    public static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw new IllegalArgumentException("expected true or false");
        };
    }

    /** A parser for one of some lower-case words, written in any case. */
    public static Function<String, String> oneOf(String... words) {
        return text -> Arrays.stream(words)
                .filter(text::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("expected one of " + String.join(", ", words)));
    }

    private static long quantity(String text, String expected, Function<String, Long> factorOrZero) {
        Matcher matcher = QUANTITY.matcher(text.strip().toLowerCase(Locale.ROOT));
        long factor = matcher.matches() ? factorOrZero.apply(matcher.group(2)) : 0;
        if (factor > 0) {
            BigDecimal value = new BigDecimal(matcher.group(1)).multiply(BigDecimal.valueOf(factor));
            if (value.stripTrailingZeros().scale() <= 0 && value.toBigInteger().bitLength() < Long.SIZE - 1) {
                return value.longValue();
            }
        }
        throw new IllegalArgumentException("expected " + expected);
    }
}
